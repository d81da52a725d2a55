if(WIN32)
    horde_add_tests(cli-test-helpers horde-bake)
endif()
