if(NOT TARGET horde-bake OR NOT TARGET horde-gl)
    return()
endif()

find_program(HORDE_CLANG clang)
file(GLOB hosts CONFIGURE_DEPENDS */host.c)
foreach(host ${hosts})
    get_filename_component(folder ${host} DIRECTORY)
    get_filename_component(release ${folder} NAME)
    set(headers ${folder}/horde/horde.h ${folder}/horde/bake.h ${folder}/horde/gl.h)
    add_custom_command(OUTPUT unchanged-${release}.c DEPENDS unchanged.awk ${headers} VERBATIM
        COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/unchanged.awk ${headers} > unchanged-${release}.c)
    add_executable(host-${release} ${host} unchanged-${release}.c)
    set_source_files_properties(${host} PROPERTIES INCLUDE_DIRECTORIES ${folder})
    target_link_libraries(host-${release} PRIVATE horde-bake horde-gl)
    add_test(NAME release_${release} COMMAND host-${release} ${PROJECT_SOURCE_DIR}/assets/zombie.glb
        WORKING_DIRECTORY ${folder})
    if(HORDE_CLANG)
        # Pointers have 32 bits on both, and a uint64_t is aligned to 8 bytes on only the first.
        foreach(target wasm32 i386)
            add_test(NAME release_${release}_${target} COMMAND ${HORDE_CLANG} --target=${target} -ffreestanding
                -fsyntax-only -I${PROJECT_SOURCE_DIR}/include unchanged-${release}.c)
        endforeach()
    endif()
endforeach()
include(commands.cmake)
