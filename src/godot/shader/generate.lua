-- generate.lua OUT.c IN.glsl...: writes the translation of each input into the array horde_godot_libraries.
package.path = arg[0]:gsub("generate%.lua$", "?.lua")
local translate = require "translate"

local arrays, names = {}, {}
for index = 2, #arg do
    local input <close> = assert(io.open(arg[index]))
    -- Numbers, because MSVC limits the length of a string.
    local bytes = translate(input:read "a"):gsub(".", function(byte) return byte:byte() .. (byte == "\n" and ",\n" or ",") end)
    names[#names + 1] = "library_" .. #names
    arrays[#arrays + 1] = "static const char " .. names[#names] .. "[] = {\n" .. bytes .. "0};\n"
end
local output <close> = assert(io.open(arg[1], "w"))
assert(output:write(table.concat(arrays), "const char *const horde_godot_libraries[] = {", table.concat(names, ", "), "};\n"))
