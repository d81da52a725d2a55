# tests/routes/webgpu.sh builds and runs these.
if(TARGET example-webgpu-device)
    horde_add_tests(gl-test-helpers example-webgpu-device)
    add_custom_target(webgpu-checks DEPENDS test_webgpu_errors test_webgpu_pictures test_webgpu_variety
        $<TARGET_NAME_IF_EXISTS:bench-webgpu>)
endif()
