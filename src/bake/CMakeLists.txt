# The baker: model files to a .horde asset.
horde_glob(sources . simplify textures)
horde_add_library(horde-bake bake ${sources} reorder.cpp)
target_sources(horde-bake PRIVATE $<TARGET_OBJECTS:horde-import> $<TARGET_OBJECTS:horde-os>)
target_compile_definitions(horde-bake PRIVATE CGLM_ALL_UNALIGNED)
# `omp simd` is a hint, which Clang cannot follow under sanitizers or coverage.
target_compile_options(horde-bake PRIVATE $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)

# MSVC's OpenMP lacks task groups, and Apple's Clang comes without any. They may bake on one thread.
if(APPLE)
    find_package(OpenMP COMPONENTS C)
elseif(NOT CMAKE_C_COMPILER_ID STREQUAL MSVC)
    find_package(OpenMP REQUIRED COMPONENTS C)
endif()
if(OpenMP_C_FOUND)
    target_link_libraries(horde-bake PRIVATE $<BUILD_INTERFACE:OpenMP::OpenMP_C>)
else()
    target_compile_options(horde-bake PRIVATE $<IF:$<C_COMPILER_ID:MSVC>,/wd4068,-Wno-unknown-pragmas>)
endif()
pkg_check_modules(cglm REQUIRED cglm)
target_include_directories(horde-bake SYSTEM PRIVATE ${cglm_INCLUDE_DIRS})
# An installed copy finds these anew; see cmake/horde-config.cmake.in.
target_link_libraries(horde-bake PUBLIC horde PRIVATE ${HORDE_CXX_LIBRARIES}
    "$<BUILD_INTERFACE:PkgConfig::import_packages;${HORDE_MESHOPTIMIZER}>")
if(CMAKE_C_COMPILER_ID STREQUAL MSVC)
    target_compile_options(horde-bake PRIVATE $<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics>)
endif()
