# Generates shaders/wgsl, shaders/hlsl and shaders/msl from the GLSL, by way of SPIR-V. docs/shaders.md lists the files.
find_program(HORDE_GLSLANG NAMES glslang glslangValidator REQUIRED)
find_program(HORDE_SPIRV_OPT spirv-opt REQUIRED)
find_program(HORDE_SPIRV_CROSS spirv-cross REQUIRED)
find_program(HORDE_TINT tint)
set(tint ${HORDE_TINT})
if(NOT HORDE_TINT)
    set(tint ${PROJECT_SOURCE_DIR}/scripts/fetch run tint)
    execute_process(COMMAND ${tint} --help OUTPUT_VARIABLE help ERROR_QUIET)
    if(NOT help)
        message(FATAL_ERROR "HORDE_TRANSLATE needs Dawn's tint. Set HORDE_TINT to it or, on Debian, run "
            "scripts/fetch unstable dawn-tools")
    endif()
endif()

file(GLOB glsl ${PROJECT_SOURCE_DIR}/src/render/shaders/*.glsl)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/spirv ${HORDE_SHADER_DIR}/wgsl ${HORDE_SHADER_DIR}/hlsl ${HORDE_SHADER_DIR}/msl)
file(WRITE ${HORDE_SHADER_DIR}/wgsl/glsl.sha1 ${HORDE_GLSL_HASH})
set(HORDE_WGSL "")

# horde_translate(NAME STAGE SHADER MACRO...)
macro(horde_translate name stage shader)
    set(spirv ${PROJECT_BINARY_DIR}/spirv/${name}.${stage}.spv)
    set(wgsl ${HORDE_SHADER_DIR}/wgsl/${name}.${stage}.wgsl)
    set(hlsl ${HORDE_SHADER_DIR}/hlsl/${name}.${stage}.hlsl)
    set(msl ${HORDE_SHADER_DIR}/msl/${name}.${stage}.metal)
    add_custom_command(OUTPUT ${wgsl} ${hlsl} ${msl} DEPENDS ${glsl} COMMENT "Translating ${name}.${stage}" VERBATIM
        COMMAND ${HORDE_GLSLANG} -V --quiet -S ${stage} -DHORDE_SHADER=${shader} ${ARGN}
            ${PROJECT_SOURCE_DIR}/src/render/shaders/portable.glsl -o ${spirv}
        # Only what is unused goes. Inlining is left to the driver, which knows the shader's constant.
        COMMAND ${HORDE_SPIRV_OPT} --eliminate-dead-functions --eliminate-local-single-block
            --eliminate-local-single-store --ssa-rewrite --loop-unroll --eliminate-dead-code-aggressive ${spirv} -o ${spirv}
        COMMAND ${tint} ${spirv} -o ${wgsl}
        COMMAND ${HORDE_SPIRV_CROSS} ${spirv} --hlsl --shader-model 50 --output ${hlsl}
        COMMAND ${HORDE_SPIRV_CROSS} ${spirv} --msl --msl-version 20100 --msl-decoration-binding --output ${msl})
    list(APPEND HORDE_WGSL ${wgsl})
endmacro()

set(programs mesh mesh_depth mesh_bones mesh_bones_depth sprite sprite_depth) # by HORDE_SHADER_INTERFACE
foreach(program ${programs})
    list(FIND programs ${program} number)
    horde_translate(${program} vert ${number} -DHORDE_VERTEX)
    horde_translate(${program}_indirect vert ${number} -DHORDE_VERTEX -DHORDE_INDIRECT)
    horde_translate(${program} frag ${number} -DHORDE_FRAGMENT)
endforeach()
horde_translate(pixels vert 0 -DHORDE_VERTEX -DHORDE_INDIRECT -DHORDE_PIXELS)
horde_translate(pixels frag 0 -DHORDE_FRAGMENT -DHORDE_INDIRECT -DHORDE_PIXELS)
horde_translate(pixels_depth frag 1 -DHORDE_FRAGMENT -DHORDE_INDIRECT -DHORDE_PIXELS)

set(kernels cull plan list meshes sprites surfaces keys pyramid) # by horde_kernel
foreach(kernel ${kernels})
    list(FIND kernels ${kernel} number)
    horde_translate(${kernel} comp 0 -DHORDE_KERNEL=${number})
    if(kernel MATCHES "meshes|surfaces")
        horde_translate(${kernel}_bones comp 2 -DHORDE_KERNEL=${number})
    endif()
endforeach()
add_custom_target(horde-shaders ALL DEPENDS ${HORDE_WGSL})
