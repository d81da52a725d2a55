# What the tests of every area share. It needs the runtime alone, so it compiles the baker's writer in.
horde_glob(sources .)
add_library(test-support STATIC ${sources} ${PROJECT_SOURCE_DIR}/src/bake/serialize.c)
target_include_directories(test-support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test-support PUBLIC horde PkgConfig::cmocka)
if(BUILD_SHARED_LIBS)
    # Tests call validators and other functions that a shared library keeps to itself. The linker finds those here.
    add_library(test-internals STATIC $<TARGET_OBJECTS:horde> $<TARGET_OBJECTS:horde-raster>
        $<TARGET_OBJECTS:horde-steer>)
    target_link_libraries(test-support PUBLIC test-internals)
endif()
