pkg_check_modules(vulkan_example_packages REQUIRED IMPORTED_TARGET cglm stb)
add_executable(example-vulkan main.c scene.c renderer.c gpu.c)
target_compile_definitions(example-vulkan PRIVATE SPIRV_DIR="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(example-vulkan PRIVATE horde::horde Vulkan::Vulkan PkgConfig::vulkan_example_packages)
set_target_properties(example-vulkan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/..)

# Horde's own program, compiled once for each stage and each value of HORDE_SHADER_INTERFACE that there is.
set(stages vert frag)
set(macros HORDE_VERTEX HORDE_FRAGMENT)
foreach(shader RANGE 5)
    foreach(stage macro IN ZIP_LISTS stages macros)
        add_custom_command(OUTPUT ${shader}.${stage}.spv DEPENDS crowd.glsl ${HORDE_SHADER_DIR}/horde_draw.glsl VERBATIM
            COMMAND Vulkan::glslangValidator -V --quiet -S ${stage} -D${macro} -DHORDE_SHADER=${shader}
                -I${HORDE_SHADER_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/crowd.glsl -o ${shader}.${stage}.spv)
        target_sources(example-vulkan PRIVATE ${shader}.${stage}.spv)
    endforeach()
endforeach()
