# The baker: model files to a .horde asset.
horde_glob(sources . simplify textures)
horde_add_library(horde-bake bake ${sources} reorder.cpp)
target_sources(horde-bake PRIVATE $<TARGET_OBJECTS:horde-import>)
target_compile_definitions(horde-bake PRIVATE _GNU_SOURCE CGLM_ALL_UNALIGNED)
# `omp simd` is a hint, which Clang cannot follow under sanitizers or coverage.
target_compile_options(horde-bake PRIVATE $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)

find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(cglm REQUIRED cglm)
target_include_directories(horde-bake SYSTEM PRIVATE ${cglm_INCLUDE_DIRS})
# An installed copy finds these anew; see cmake/horde-config.cmake.in.
target_link_libraries(horde-bake PUBLIC horde PRIVATE ${HORDE_CXX_LIBRARIES}
    "$<BUILD_INTERFACE:OpenMP::OpenMP_C;PkgConfig::import_packages;${HORDE_MESHOPTIMIZER}>")
