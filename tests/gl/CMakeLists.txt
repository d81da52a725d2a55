if(TARGET windows-stage)
    horde_add_tests(test-support horde-gl windows-stage)
endif()
if(NOT TARGET horde-stage)
    return()
endif()
horde_add_tests(test-support horde-gl horde-stage)

# Each runs at both baselines, with nothing newer on offer.
foreach(name gl_pose gl_attached_poses gl_pixels gl_uploads gl_shading gl_own_shaders)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330")
    add_test(NAME ${name}_es COMMAND test_${name})
    set_tests_properties(${name}_es PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.0")
endforeach()
# Newer versions have more state that must be kept.
add_test(NAME gl_uploads_es_3.2 COMMAND test_gl_uploads)
set_tests_properties(gl_uploads_es_3.2 PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.2")

# The compute path at its own two baselines. HORDE_PATH_AUTO also runs where there are no compute shaders.
foreach(name gl_paths gl_attached_pictures gl_targets gl_compute_memory gl_shadow_casters gl_auto gl_kernels
        gl_looks gl_motion gl_masked_pictures gl_textures)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=4.3;MESA_GLSL_VERSION_OVERRIDE=430")
    add_test(NAME ${name}_es COMMAND test_${name})
    set_tests_properties(${name}_es PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.1")
endforeach()
add_test(NAME gl_textures_decoded COMMAND test_gl_textures)
set_tests_properties(gl_textures_decoded PROPERTIES
    ENVIRONMENT "MESA_EXTENSION_OVERRIDE=-GL_EXT_texture_compression_s3tc")
add_test(NAME gl_sprite_looks_es COMMAND test_gl_sprite_looks)
set_tests_properties(gl_sprite_looks_es PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.1")
add_test(NAME gl_auto_3.3 COMMAND test_gl_auto)
set_tests_properties(gl_auto_3.3 PROPERTIES ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330")
add_test(NAME gl_auto_es_3.0 COMMAND test_gl_auto)
set_tests_properties(gl_auto_es_3.0 PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.0")

find_program(GLSLANG_VALIDATOR glslangValidator)
if(GLSLANG_VALIDATOR)
    add_test(NAME gl_glslang COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/glslang.sh ${GLSLANG_VALIDATOR} ${PROJECT_BINARY_DIR}/shaders)
endif()
