pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET ${HORDE_GL_PACKAGES})

horde_glob(sources .)
horde_add_library(horde-gl gl ${sources})
target_link_libraries(horde-gl PUBLIC horde PRIVATE $<BUILD_INTERFACE:PkgConfig::epoxy>)
horde_embed(horde-gl scatter.glsl)
