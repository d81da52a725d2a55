-- What the test scripts share.
local check = { source = os.getenv "SOURCE_DIR", build = os.getenv "BUILD_DIR", unpack = table.unpack or unpack }

function check.case(name, body)
    local passed, message = xpcall(body, debug.traceback)
    if not passed then error(name .. ": " .. tostring(message), 0) end
end

-- Numbers may differ by the tolerance, and tables are compared by their contents.
function check.same(actual, expected, tolerance, path)
    path = path or "the value"
    if type(actual) == "table" and type(expected) == "table" then
        for key, value in pairs(expected) do check.same(actual[key], value, tolerance, path .. "." .. key) end
        for key in pairs(actual) do assert(expected[key] ~= nil, path .. " also has " .. key) end
    elseif actual ~= expected then
        local near = type(actual) == "number" and type(expected) == "number"
            and math.abs(actual - expected) <= (tolerance or 1e-3)
        assert(near, ("%s is %s, not %s"):format(path, tostring(actual), tostring(expected)))
    end
end

function check.contains(text, part)
    assert(text:find(part, 1, true), ("'%s' is not in: %s"):format(part, text))
end

function check.raises(part, body, ...)
    local passed, message = pcall(body, ...)
    assert(not passed, "there was no error like: " .. part)
    check.contains(message, part)
end

function check.read(path)
    local file = assert(io.open(path, "rb"))
    local text = file:read "*a"
    file:close()
    return text
end

function check.write(path, text)
    local file = assert(io.open(path, "wb"))
    file:write(text)
    file:close()
end

-- An object that calls `finalizer` when it is collected.
function check.on_collect(finalizer)
    if not newproxy then return setmetatable({}, { __gc = finalizer }) end
    local proxy = newproxy(true)
    getmetatable(proxy).__gc = finalizer
    return proxy
end

-- `kind` is "float" or "uint64_t".
function check.pack(kind, values)
    if string.pack then
        return string.pack((kind == "float" and "f" or "I8"):rep(#values), check.unpack(values))
    end
    local ffi = require "ffi"
    return ffi.string(ffi.new(kind .. "[?]", #values, values), ffi.sizeof(kind) * #values)
end

function check.puppet_crowd(options)
    local horde = require "horde"
    return horde.crowd(horde.open(host.puppet()), options)
end

-- It sees from -1.5 to 1.5 in X, and from -0.5 to 2.5 in Y.
function check.front_camera()
    local horde = require "horde"
    return {
        view = horde.look_at({ 0, 1, 10 }, { 0, 1, 0 }),
        projection = horde.orthographic(-1.5, 1.5, -1.5, 1.5, 1, 20),
        height = 64,
    }
end

-- `owners` maps a prefix such as "crowd:" to the table of its functions.
function check.same_functions(annotation_files, owners, page)
    local annotated, present, manual = {}, {}, check.read(check.source .. "/docs/" .. (page or "lua.md"))
    for _, file in ipairs(annotation_files) do
        for name in check.read(check.source .. "/src/lua/types/" .. file):gmatch "\nfunction ([%w_.:]+)%(" do
            annotated[name] = true
        end
    end
    for prefix, owner in pairs(owners) do
        for name, value in pairs(owner) do
            if type(value) == "function" then
                present[prefix .. name] = true
                check.contains(manual, prefix .. name .. "(")
            end
        end
    end
    check.same(annotated, present)
end

-- The manual's Lua examples that do, or do not, need `horde run`.
function check.snippets(for_games)
    local found = {}
    for code in check.read(check.source .. "/docs/lua.md"):gmatch "```lua\n(.-)```" do
        if (code:find '"horde.game"' ~= nil) == for_games then found[#found + 1] = code end
    end
    assert(#found > 0)
    return found
end

return check
