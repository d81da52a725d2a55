if(NOT TARGET horde-stage)
    return()
endif()
horde_add_tests(test-support horde-gl horde-stage)

# Each runs at both baselines, with nothing newer on offer.
foreach(name gl_pose gl_pixels gl_uploads gl_shading gl_own_shaders)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLSL_VERSION_OVERRIDE=330")
    add_test(NAME ${name}_es COMMAND test_${name})
    set_tests_properties(${name}_es PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.0")
endforeach()
# Newer versions have more state that must be kept.
add_test(NAME gl_uploads_es_3.2 COMMAND test_gl_uploads)
set_tests_properties(gl_uploads_es_3.2 PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.2")
