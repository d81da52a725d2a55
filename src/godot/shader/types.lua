-- GLSL's types and operators, in Godot's shading language. That has only square matrices, so any other is kept in the
-- top left of a square one, among zeros. Its constructors and bit operators also convert nothing by themselves.
local types = {}

---@class Value
---@field text string an expression of Godot's
---@field type string its type in GLSL, with "[]" after that of an array

local BASES = { [""] = "float", i = "int", u = "uint", b = "bool" }
local PREFIXES = { float = "", int = "i", uint = "u", bool = "b" }

---@param name string
---@return string? base nil for a struct or a sampler
---@return integer rows
---@return integer columns
function types.shape(name)
    local prefix, size = name:match "^([iub]?)vec(%d)$"
    local columns, rows = name:match "^mat(%d)x?(%d?)$"
    if prefix then
        return BASES[prefix], tonumber(size), 1
    elseif columns then
        return "float", tonumber(rows) or tonumber(columns), tonumber(columns)
    end
    return PREFIXES[name] and name, 1, 1
end
local shape = types.shape

---@return string
local function name_of(base, rows, columns)
    if columns and columns > 1 then
        return "mat" .. columns .. (rows == columns and "" or "x" .. rows)
    end
    return rows == 1 and base or PREFIXES[base] .. "vec" .. rows
end
types.name_of = name_of

---@param name string
---@return string # what Godot declares it as
function types.stored(name)
    local _, rows, columns = shape(name)
    return columns > 1 and "mat" .. math.max(rows, columns) or name
end

---@param values Value[]
---@return string
function types.join(values)
    local texts = {}
    for index, value in ipairs(values) do texts[index] = value.text end
    return table.concat(texts, ", ")
end

---Cuts a vector short, or fills it up with zeros.
---@param value Value
---@return Value
local function resize(value, size)
    local base, rows = shape(value.type)
    local text = value.text
    if rows > size then
        text = text .. "." .. ("xyzw"):sub(1, size)
    elseif rows < size then
        text = "vec" .. size .. "(" .. text .. (", 0.0"):rep(size - rows) .. ")"
    end
    return { text = text, type = name_of(base, size) }
end

---@param value Value
---@return Value
local function convert(value, base)
    local own, rows = shape(value.type)
    local name = name_of(base, rows)
    return own == base and value or { text = name .. "(" .. value.text .. ")", type = name }
end

---@param arguments Value[]
---@return Value[] # `columns` vectors
local function split_columns(arguments, rows, columns)
    if #arguments == columns then return arguments end
    local scalars, vectors = {}, {}
    for _, argument in ipairs(arguments) do
        local _, size = shape(argument.type)
        for index = 1, size do
            scalars[#scalars + 1] = argument.text .. (size > 1 and "." .. ("xyzw"):sub(index, index) or "")
        end
    end
    for column = 1, columns do
        local text = table.concat(scalars, ", ", (column - 1) * rows + 1, column * rows)
        vectors[column] = { text = "vec" .. rows .. "(" .. text .. ")", type = "vec" .. rows }
    end
    return vectors
end

---@param name string a scalar, vector or matrix type
---@param arguments Value[]
---@return Value
function types.construct(name, arguments)
    local base, rows, columns = shape(name)
    local parts, side = {}, math.max(rows, columns)
    if columns == 1 then
        for index, argument in ipairs(arguments) do
            parts[index] = convert(select(2, shape(argument.type)) > rows and resize(argument, rows) or argument, base)
        end
        if #parts == 1 and parts[1].type == name then return parts[1] end
    elseif #arguments == 1 then
        assert(rows == columns or arguments[1].text == "0.0", "a " .. name .. " cannot be made from that")
        parts = arguments
    else
        local vectors = split_columns(arguments, rows, columns)
        for column = 1, side do
            parts[column] = vectors[column] and resize(vectors[column], side) or { text = "vec" .. side .. "(0.0)" }
        end
    end
    return { text = types.stored(name) .. "(" .. types.join(parts) .. ")", type = name }
end

---@param value Value an array, matrix or vector
---@param index Value
---@return Value
function types.index(value, index)
    local text, element = value.text .. "[" .. index.text .. "]", value.type:match "^(.*)%[%]$"
    local base, rows, columns = shape(value.type)
    if element or columns == 1 then return { text = text, type = element or base } end
    return resize({ text = text, type = "vec" .. math.max(rows, columns) }, rows)
end

---@param left Value
---@param right Value
---@return Value
function types.operate(left, operator, right)
    local base, left_rows, left_columns = shape(left.type)
    local _, right_rows, right_columns = shape(right.type)
    local function apply(a, b, name) return { text = "(" .. a.text .. " " .. operator .. " " .. b.text .. ")", type = name } end
    if operator:match "^<<" or operator:match "^>>" then
        return apply(left, convert(right, base), left.type)
    elseif operator:match "^[<>=!]=$" or operator:match "^[<>]$" then
        return apply(left, right, "bool")
    elseif operator:match "^[&|^]$" then
        local name = left_rows == 1 and right.type or left.type
        return apply(types.construct(name, { left }), types.construct(name, { right }), name)
    elseif operator ~= "*" or left_rows == 1 or right_rows == 1 or left_columns * right_columns == 1 then
        return apply(left, right, left_rows == 1 and right.type or left.type)
    elseif left_columns == 1 then
        local side = math.max(right_rows, right_columns)
        return resize(apply(resize(left, side), right, "vec" .. side), right_columns)
    elseif right_columns == 1 then
        local side = math.max(left_rows, left_columns)
        return resize(apply(left, resize(right, side), "vec" .. side), left_rows)
    end
    assert(types.stored(left.type) == types.stored(right.type), "cannot multiply " .. left.type .. " by " .. right.type)
    return apply(left, right, name_of("float", left_rows, right_columns))
end

local FIXED_RESULTS = {
    dot = "float", length = "float", distance = "float", any = "bool", all = "bool",
    texture = "vec4", textureLod = "vec4", textureGrad = "vec4", texelFetch = "vec4", textureSize = "ivec2",
}
local RESULT_BASES = {
    floatBitsToUint = "uint", floatBitsToInt = "int", uintBitsToFloat = "float", intBitsToFloat = "float",
    equal = "bool", notEqual = "bool", lessThan = "bool", lessThanEqual = "bool", greaterThan = "bool",
    greaterThanEqual = "bool",
}

---@param name string one of GLSL's own functions
---@param arguments Value[]
---@return Value
function types.call(name, arguments)
    local base, rows, columns = shape(arguments[1].type)
    for _, argument in ipairs(arguments) do rows = math.max(rows, (select(2, shape(argument.type)))) end
    local result = FIXED_RESULTS[name] or name == "transpose" and name_of(base, columns, rows)
    return { text = name .. "(" .. types.join(arguments) .. ")", type = result or name_of(RESULT_BASES[name] or base, rows) }
end

---@param token string a number
---@return Value
function types.literal(token)
    local number = tonumber((token:gsub("[uU]$", "")))
    if math.type(number) == "integer" then
        return token:match "[uU]$" and { text = number .. "u", type = "uint" } or { text = tostring(number), type = "int" }
    elseif number > 0 and number < 1e-6 then -- Godot keeps 14 decimals
        return { text = "uintBitsToFloat(" .. string.unpack("I4", string.pack("f", number)) .. "u)", type = "float" }
    end
    return { text = token, type = "float" }
end

return types
