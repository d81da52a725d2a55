pkg_check_modules(zombie_packages REQUIRED IMPORTED_TARGET jansson cglm stb)
horde_glob(sources zombie)
add_executable(make-zombie ${sources})
target_compile_definitions(make-zombie PRIVATE _GNU_SOURCE)
target_link_libraries(make-zombie PRIVATE PkgConfig::zombie_packages m)

# The baked zombies, for the demo, the examples and the tests.
if(TARGET horde-bake AND NOT CMAKE_CROSSCOMPILING)
    foreach(name zombie zombie-varied)
        set(source ${PROJECT_SOURCE_DIR}/assets/${name})
        set(baked ${PROJECT_BINARY_DIR}/${name}.horde)
        add_custom_command(OUTPUT ${baked} COMMAND horde-program bake ${source}.json -o ${baked}
            DEPENDS horde-program ${source}.json ${source}.glb COMMENT "Baking ${name}.horde" VERBATIM)
        add_custom_target(${name} ALL DEPENDS ${baked})
    endforeach()
endif()
