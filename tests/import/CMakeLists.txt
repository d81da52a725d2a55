if(NOT TARGET horde-import)
    return()
endif()
# The importer's own objects, because a shared baker hides them.
horde_add_tests($<TARGET_OBJECTS:horde-import> horde-import horde-os-program horde-bake test-support)
target_link_options(test_import_allocation PRIVATE LINKER:--wrap=calloc)
