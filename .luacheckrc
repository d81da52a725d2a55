-- What Lua 5.4 and LuaJIT both have, unless a file says otherwise.
std = "min"
include_files = { "**/*.lua", "*.rockspec", ".luacheckrc" }
exclude_files = { "build*/**", "**/node_modules/**" }

files["examples/*.lua"] = { std = "lua54" }
files["tools/*.lua"] = { std = "lua54" }
files["tests/releases"] = { std = "lua54" }
files["examples/love"] = { std = "luajit+love" }
files["tests/lua"] = { std = "max+love", read_globals = { "host" } }
files["src/lua/types"] = { unused_args = false, ignore = { "241" } }
files["src/godot"] = { std = "lua54", max_line_length = 130 }
files["tests/godot"] = { std = "lua54", max_line_length = 130 }
