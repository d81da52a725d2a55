-- For `luarocks make` in a checkout, which builds what is there and fetches nothing. The format requires a source.
rockspec_format = "3.0"
package = "horde"
version = "dev-1"
source = { url = "git+file://." }
description = {
    summary = "Draws huge crowds of animated characters",
    detailed = "The modules horde, horde.bake and horde.steer, for Lua 5.4 and LuaJIT.",
    license = "MIT",
}
supported_platforms = { "unix" }
dependencies = { "lua >= 5.1, < 5.5, ~= 5.2, ~= 5.3" }
build = {
    type = "command",
    build_command = 'cmake -S src/lua/rock -B build-rock -DCMAKE_BUILD_TYPE=Release "-DLUA_INCDIR=$(LUA_INCDIR)"'
        .. " && cmake --build build-rock --parallel 4",
    install = {
        lib = { horde = "build-rock/modules/horde.so", ["horde.bake"] = "build-rock/modules/horde/bake.so" },
        conf = {
            ["types/horde.lua"] = "src/lua/types/horde.lua",
            ["types/horde/bake.lua"] = "src/lua/types/horde/bake.lua",
            ["types/horde/steer.lua"] = "src/lua/types/horde/steer.lua",
        },
    },
}
