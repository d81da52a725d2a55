if(NOT TARGET example-gl OR NOT TARGET zombie)
    return()
endif()

# add_example_test(NAME PROGRAM SOURCE...): runs an example, and looks at its picture.
function(add_example_test name program)
    add_executable(test_examples_${name} ${ARGN})
    target_link_libraries(test_examples_${name} PRIVATE test-support horde-stage)
    target_compile_definitions(test_examples_${name} PRIVATE _GNU_SOURCE
        EXAMPLE="${program}" ZOMBIE="${PROJECT_BINARY_DIR}/zombie.horde")
    add_dependencies(test_examples_${name} zombie)
    add_test(NAME examples_${name} COMMAND test_examples_${name})
    set_tests_properties(examples_${name} PROPERTIES SKIP_RETURN_CODE 77 FIXTURES_REQUIRED ${name})
endfunction()

add_example_test(gl $<TARGET_FILE:example-gl> test_gl.c)
add_example_test(effects $<TARGET_FILE:horde-program> test_effects.c)
target_compile_definitions(test_examples_effects PRIVATE EFFECTS="${PROJECT_SOURCE_DIR}/examples/effects.lua")

# add_vulkan_test(NAME PROGRAM EXAMPLE_FOLDER SCENE_FILE)
function(add_vulkan_test name program example scene)
    add_example_test(${name} ${program} test_vulkan.c ${scene} ${example}/scene.c)
    target_include_directories(test_examples_${name} PRIVATE ${example})
endfunction()

if(TARGET example-vulkan)
    set(example ${PROJECT_SOURCE_DIR}/examples/vulkan)
    add_vulkan_test(vulkan $<TARGET_FILE:example-vulkan> ${example} vulkan_scene.c)
    find_package(Vulkan REQUIRED)
    add_example_test(vulkan_device "" test_vulkan_device.c ${example}/gpu.c)
    target_include_directories(test_examples_vulkan_device PRIVATE ${example})
    target_link_libraries(test_examples_vulkan_device PRIVATE Vulkan::Vulkan)
endif()

# Each release's examples are built as their users would: unchanged, against an install of today's Horde.
if(HORDE_INSTALL)
    foreach(release ${releases})
        set(released ${PROJECT_SOURCE_DIR}/tests/releases/${release}-programs)
        set(rebuilt ${CMAKE_CURRENT_BINARY_DIR}/${release})
        add_test(NAME release_${release}_examples_build COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_released.sh
            ${PROJECT_BINARY_DIR} ${released} ${rebuilt} "${HORDE_SANITIZE}")
        # Every install writes the build's install_manifest.txt.
        set_tests_properties(release_${release}_examples_build PROPERTIES
            FIXTURES_SETUP "gl_${release};vulkan_${release}" RESOURCE_LOCK install)
        add_example_test(gl_${release} ${rebuilt}/examples/example-gl test_gl.c)
        if(TARGET example-vulkan)
            set(scene vulkan_scene_${release}.c)
            if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${scene})
                set(scene vulkan_scene.c)
            endif()
            add_vulkan_test(vulkan_${release} ${rebuilt}/examples/example-vulkan ${released}/examples/vulkan ${scene})
        endif()
    endforeach()
    if(TARGET test_examples_vulkan_1.0)
        horde_embed(test_examples_vulkan_1.0 ${PROJECT_SOURCE_DIR}/tests/releases/1.0-programs/examples/vulkan/shaders/light.glsl)
    endif()
endif()

add_executable(test_examples_page test_page.c)
target_link_libraries(test_examples_page PRIVATE gl-test-helpers)
horde_embed(test_examples_page ${PROJECT_SOURCE_DIR}/docs/integration.md)
add_test(NAME examples_page COMMAND test_examples_page)

# For tests/routes/raylib.sh.
add_executable(check-raylib EXCLUDE_FROM_ALL check_raylib.c)
target_link_libraries(check-raylib PRIVATE gl-test-helpers)
