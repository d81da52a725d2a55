pkg_check_modules(vulkan_example_packages REQUIRED IMPORTED_TARGET cglm stb)
horde_glob(sources .)
add_executable(example-vulkan ${sources})
target_include_directories(example-vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(example-vulkan PRIVATE horde::horde Vulkan::Vulkan PkgConfig::vulkan_example_packages)
set_target_properties(example-vulkan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/..)

file(GLOB includes shaders/*.glsl ${HORDE_SHADER_DIR}/*.glsl)

# add_shader(NAME FILE [OPTION...]): NAME.inc holds the SPIR-V, as a list of words.
function(add_shader name file)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${file})
    add_custom_command(OUTPUT ${name}.inc DEPENDS ${source} ${includes} VERBATIM
        COMMAND Vulkan::glslangValidator -V -x --quiet -I${HORDE_SHADER_DIR} ${ARGN} ${source} -o ${name}.inc)
    target_sources(example-vulkan PRIVATE ${name}.inc)
endfunction()

add_shader(mesh_vertex mesh.vert)
add_shader(mesh_bones_vertex mesh.vert -DHORDE_BONES)
add_shader(mesh_fragment mesh.frag)
add_shader(sprite_vertex sprite.vert)
add_shader(sprite_fragment sprite.frag)
