if(NOT TARGET horde-import)
    return()
endif()
# The importer's own objects, because a shared baker hides them.
horde_add_tests($<TARGET_OBJECTS:horde-import> horde-import horde-os-program horde-bake test-support)
foreach(test allocation fbx_scenes)
    target_link_options(test_import_${test} PRIVATE LINKER:--wrap=calloc)
endforeach()
