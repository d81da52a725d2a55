set(HORDE_LUA_FOLDER ${CMAKE_CURRENT_LIST_DIR})
pkg_check_modules(lua_packages REQUIRED IMPORTED_TARGET cglm epoxy)

# horde_lua_modules(NAME FOLDER INCLUDE...): the targets horde-NAME and horde-NAME-bake, which are FOLDER/horde.so and
# FOLDER/horde/bake.so, for the Lua whose headers are in INCLUDE. The first also holds horde.steer. Neither links Lua
# itself: its host has it.
function(horde_lua_modules name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${HORDE_LUA_FOLDER}/*.c)
    add_library(horde-${name}-objects OBJECT ${sources})
    target_include_directories(horde-${name}-objects SYSTEM PUBLIC ${ARGN})
    target_link_libraries(horde-${name}-objects PUBLIC horde horde-steer horde-gl PkgConfig::lua_packages)

    add_library(horde-${name} MODULE)
    target_link_libraries(horde-${name} PRIVATE horde-${name}-objects)
    set_target_properties(horde-${name} PROPERTIES PREFIX "" OUTPUT_NAME horde LIBRARY_OUTPUT_DIRECTORY ${folder})

    add_library(horde-${name}-bake MODULE ${HORDE_LUA_FOLDER}/bake/module.c ${HORDE_LUA_FOLDER}/arguments.c)
    target_include_directories(horde-${name}-bake SYSTEM PRIVATE ${ARGN})
    target_link_libraries(horde-${name}-bake PRIVATE horde-bake)
    set_target_properties(horde-${name}-bake PROPERTIES
        PREFIX "" OUTPUT_NAME bake LIBRARY_OUTPUT_DIRECTORY ${folder}/horde)

    foreach(target horde-${name} horde-${name}-bake)
        if(APPLE)
            target_link_options(${target} PRIVATE -undefined dynamic_lookup)
        elseif(UNIX)
            # Closing a Lua state unloads its modules, under any finalizers still to run and the baker's idle threads.
            target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
        endif()
    endforeach()
endfunction()
