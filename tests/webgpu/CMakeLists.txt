# tests/routes/webgpu.sh builds and runs these.
if(TARGET example-webgpu-device)
    horde_add_tests(gl-test-helpers example-webgpu-device)
    get_property(hosts GLOBAL PROPERTY horde_webgpu_releases) # these link only if webgpu.h is as it was released
    add_custom_target(webgpu-checks DEPENDS test_webgpu_errors test_webgpu_pictures test_webgpu_variety
        ${hosts} $<TARGET_NAME_IF_EXISTS:bench-webgpu>)
endif()
