# README.md says what each release's two folders hold.
find_program(HORDE_CLANG clang)

# check_headers(NAME HEADER...): writes unchanged-NAME.c, which compiles only if today's headers agree with those.
function(check_headers name)
    add_custom_command(OUTPUT unchanged-${name}.c DEPENDS unchanged.awk ${ARGN} VERBATIM
        COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/unchanged.awk ${ARGN} > unchanged-${name}.c)
endfunction()

function(add_host release folder)
    file(GLOB headers ${folder}/horde/*.h)
    list(REMOVE_ITEM headers ${folder}/horde/horde.h ${folder}/horde/webgpu.h)
    list(PREPEND headers ${folder}/horde/horde.h)
    check_headers(${release} ${headers})
    add_executable(host-${release} ${folder}/host.c unchanged-${release}.c)
    set_source_files_properties(${folder}/host.c PROPERTIES INCLUDE_DIRECTORIES ${folder})
    target_link_libraries(host-${release} PRIVATE horde-bake horde-gl horde-steer)
    add_test(NAME release_${release} COMMAND host-${release} ${PROJECT_SOURCE_DIR}/assets/zombie.glb
        WORKING_DIRECTORY ${folder})
    if(HORDE_CLANG)
        # Pointers have 32 bits on both, and a uint64_t is aligned to 8 bytes on only the first.
        foreach(target wasm32 i386)
            add_test(NAME release_${release}_${target} COMMAND ${HORDE_CLANG} --target=${target} -ffreestanding
                -fsyntax-only -I${PROJECT_SOURCE_DIR}/include unchanged-${release}.c)
        endforeach()
    endif()
    if(TARGET horde-webgpu AND EXISTS ${folder}/horde/webgpu.h)
        check_headers(${release}-webgpu ${folder}/horde/horde.h ${folder}/horde/render.h ${folder}/horde/webgpu.h)
        file(CONFIGURE OUTPUT main.c CONTENT "int main(void) { return 0; }\n")
        add_executable(host-${release}-webgpu ${CMAKE_CURRENT_BINARY_DIR}/main.c unchanged-${release}-webgpu.c)
        target_link_libraries(host-${release}-webgpu PRIVATE horde-webgpu)
        set_property(GLOBAL APPEND PROPERTY horde_webgpu_releases host-${release}-webgpu)
    endif()
endfunction()

function(add_programs release folder programs)
    add_test(NAME release_${release}_commands
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh $<TARGET_FILE:horde-program> ${programs})
    if(EXISTS ${programs}/calls.lua)
        add_test(NAME release_${release}_lua COMMAND horde-program run ${programs}/calls.lua WORKING_DIRECTORY ${folder})
    endif()

    # The game loads its recipes from ../assets, so it runs from a copy of the folders that it was released in.
    configure_file(${programs}/zombies.lua ${release}/examples/zombies.lua COPYONLY)
    file(GLOB recipes ${programs}/*.json)
    foreach(recipe ${recipes})
        get_filename_component(name ${recipe} NAME_WE)
        configure_file(${recipe} ${release}/assets/${name}.json COPYONLY)
        configure_file(${PROJECT_SOURCE_DIR}/assets/${name}.glb ${release}/assets/${name}.glb COPYONLY)
    endforeach()
    add_test(NAME release_${release}_game COMMAND horde-program run ${release}/examples/zombies.lua 300 --headless
        --frames 900 --size 160x90 --mouse 0.7,0.4 --press "mouse left@300-900" --press "mouse right@600" --press w@1-60
        --press r@880)
endfunction()

foreach(release ${releases})
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${release})
    if(TARGET horde-bake AND TARGET horde-gl)
        add_host(${release} ${folder})
    endif()
    if(TARGET horde-program)
        add_programs(${release} ${folder} ${folder}-programs)
    endif()
endforeach()
