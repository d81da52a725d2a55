# The Lua modules, for Lua 5.4 in lua/ and for LuaJIT in luajit/.
include(modules.cmake)

pkg_check_modules(lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4)
horde_lua_modules(lua ${PROJECT_BINARY_DIR}/lua ${lua_INCLUDE_DIRS})

pkg_check_modules(luajit IMPORTED_TARGET GLOBAL luajit)
if(luajit_FOUND)
    horde_lua_modules(luajit ${PROJECT_BINARY_DIR}/luajit ${luajit_INCLUDE_DIRS})
endif()

# All the modules, for a program that has Lua 5.4 in it.
add_library(horde-lua-static STATIC bake/module.c)
target_link_libraries(horde-lua-static PRIVATE horde-lua-objects horde-bake PUBLIC horde horde-gl PkgConfig::lua)
