# The other ways to draw a crowd, and the run that measures them. It is not installed.
horde_glob(sources . methods report)
add_library(horde-compare STATIC ${sources})
file(GLOB embedded CONFIGURE_DEPENDS shaders/* report/*.css)
horde_embed(horde-compare ${embedded})
target_compile_definitions(horde-compare PRIVATE _GNU_SOURCE)

find_package(OpenMP REQUIRED COMPONENTS C)
# glibc keeps its Base64 in libresolv.
target_link_libraries(horde-compare PUBLIC horde-stage horde-bake PRIVATE OpenMP::OpenMP_C resolv)
