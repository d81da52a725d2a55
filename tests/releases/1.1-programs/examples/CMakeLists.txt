pkg_check_modules(gl_example_packages REQUIRED IMPORTED_TARGET sdl2 epoxy cglm)
add_executable(example-gl gl/main.c gl/engine.c)
target_link_libraries(example-gl PRIVATE horde::gl PkgConfig::gl_example_packages)

find_package(Vulkan 1.3 QUIET)
if(Vulkan_FOUND AND Vulkan_GLSLANG_VALIDATOR_EXECUTABLE)
    add_subdirectory(vulkan)
endif()
