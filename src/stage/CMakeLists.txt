# A window or headless context, a ground and the benchmark scenes, for programs and tests. It is not installed.
horde_glob(sources .)
add_library(horde-stage STATIC ${sources})
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
horde_embed(horde-stage ${shaders})
target_compile_definitions(horde-stage PRIVATE _GNU_SOURCE)

pkg_check_modules(stage_packages REQUIRED IMPORTED_TARGET GLOBAL cglm epoxy jansson sdl2 stb)
find_package(OpenMP REQUIRED COMPONENTS C)
target_link_libraries(horde-stage PUBLIC horde horde-steer $<TARGET_NAME_IF_EXISTS:horde-gl>
    PkgConfig::stage_packages PRIVATE horde-os-program OpenMP::OpenMP_C)
