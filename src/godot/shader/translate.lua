-- Translates preprocessed GLSL to Godot's shading language: the functions named horde_godot_*, and all that they use.
-- Two kinds of global are not GLSL's. An `extern` one is declared by whoever includes the result. An `in` one becomes a
-- last parameter of each function that needs it, since only Godot's entry points can read its built-ins.
local types = require "types"

---@class Declaration
---@field kind string "function", "struct", "uniform", "extern", "in" or "constant"
---@field type string of a function, its result
---@field at integer the token after its name
---@field arity integer? of a function
---@field inputs table<string, string>? the types of the `in` globals that a function needs
---@field members table<string, string>? the types of a struct's
---@field done boolean? it is in the output

local DROPPED = { highp = true, mediump = true, lowp = true, const = true, flat = true, centroid = true }
local PRECEDENCE = {}
for rank, operators in ipairs { "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %" } do
    for operator in operators:gmatch "%S+" do PRECEDENCE[operator] = rank end
end
local TOKENS = {
    "^[%a_][%w_]*", "^0[xX]%x+[uU]?", "^%d+%.?%d*[eE][+-]?%d+", "^%d+%.%d*", "^%d+[uU]?",
    "^<<=?", "^>>=?", "^&&", "^||", "^%+%+", "^%-%-", "^[-+*/%%&|^<>=!]=", "^%S",
}

local tokens, at, globals, output ---@type string[], integer, table<string, Declaration[]>, string[]
local locals, inputs ---@type table<string, string>, table<string, string>
local expression, statement, emit

local function tokenize(source)
    local list, from = {}, source:find "%S"
    while from do
        local token
        for _, pattern in ipairs(TOKENS) do token = token or source:match(pattern, from) end
        list[#list + 1] = not DROPPED[token] and token or nil
        from = source:find("%S", from + #token)
    end
    return list
end

local function take()
    at = at + 1
    return tokens[at - 1]
end

local function accept(token)
    return tokens[at] == token and take()
end

local function expect(token)
    if not accept(token) then error("expected " .. token .. " at: " .. table.concat(tokens, " ", at, at + 8)) end
end

-- Locals and members get a suffix, since Godot reserves such words as `instance`.
local function local_name(name) return name .. "_" end

---@return string? # how Godot declares the type, or nil if the word is none
local function type_text(name)
    local declaration = globals[name] and globals[name][1]
    if declaration and declaration.kind == "struct" then
        emit(name, declaration)
        return name
    end
    return types.shape(name) and types.stored(name) or name == "void" and name or nil
end

local function sorted_keys(set)
    local keys = {}
    for key in pairs(set) do keys[#keys + 1] = key end
    table.sort(keys)
    return keys
end

---@return Value
local function call(name)
    local arguments = {}
    while not accept ")" do
        arguments[#arguments + 1] = expression()
        accept ","
    end
    if types.shape(name) then return types.construct(name, arguments) end
    local called -- overloads that take as many arguments are left for Godot to choose between
    for _, declaration in ipairs(globals[name] or {}) do
        if declaration.kind == "struct" or declaration.arity == #arguments then
            emit(name, declaration)
            called = declaration
        end
    end
    if not called then return types.call(name, arguments) end
    for _, input in ipairs(sorted_keys(called.inputs or {})) do
        inputs[input] = called.inputs[input]
        arguments[#arguments + 1] = { text = local_name(input) }
    end
    return { text = name .. "(" .. types.join(arguments) .. ")", type = called.type }
end

---@return Value
local function variable(name)
    if locals[name] then return { text = local_name(name), type = locals[name] } end
    local declaration = assert(globals[name], name .. " is not declared")[1]
    if declaration.kind == "in" then
        inputs[name] = declaration.type
        return { text = local_name(name), type = declaration.type }
    end
    emit(name, declaration)
    return { text = name, type = declaration.type }
end

---@return Value
local function member(value, name)
    local base = types.shape(value.type)
    if base then return { text = value.text .. "." .. name, type = types.name_of(base, #name) } end
    return { text = value.text .. "." .. local_name(name), type = assert(globals[value.type][1].members[name], name) }
end

---@return Value
local function unary()
    local token = take()
    local value
    if token:match "^[-+!~]+$" then
        value = unary()
        return { text = "(" .. token .. value.text .. ")", type = value.type }
    elseif token == "(" then
        value = expression()
        expect ")"
    elseif token:match "^%d" then
        value = types.literal(token)
    elseif token == "true" or token == "false" then
        value = { text = token, type = "bool" }
    else
        value = accept "(" and call(token) or variable(token)
    end
    while true do
        if accept "." then
            value = member(value, take())
        elseif accept "[" then
            value = types.index(value, expression())
            expect "]"
        elseif tokens[at] == "++" or tokens[at] == "--" then
            value = { text = value.text .. take(), type = value.type }
        else
            return value
        end
    end
end

---@return Value
local function binary(least)
    local value = unary()
    while (PRECEDENCE[tokens[at]] or 0) >= least do
        local operator = take()
        value = types.operate(value, operator, binary(PRECEDENCE[operator] + 1))
    end
    return value
end

---@return Value
function expression()
    local value = binary(1)
    if accept "?" then
        local first = expression()
        expect ":"
        return { text = "(" .. value.text .. " ? " .. first.text .. " : " .. expression().text .. ")", type = first.type }
    elseif tokens[at]:match "=$" then
        local operator, right = take(), expression()
        right = #operator > 1 and types.operate(value, operator:sub(1, -2), right) or right
        return { text = "(" .. value.text .. " = " .. right.text .. ")", type = value.type }
    end
    return value
end

---A declaration, or expressions between commas, and then `ending`.
---@param is_member boolean?
---@return string
local function clause(ending, is_member)
    local parts = {}
    local name = tokens[at + 1]:match "^[%a_]" and tokens[at]
    local declared = name and type_text(name)
    at = at + (declared and 1 or 0)
    while not accept(ending) do
        if declared then
            local variable_name = take()
            local padded = declared ~= name and not is_member -- a matrix that needs its zeros
            local value = accept "=" and expression() or padded and types.construct(name, { types.literal "0.0" })
            locals[variable_name] = name
            parts[#parts + 1] = local_name(variable_name) .. (value and " = " .. value.text or "")
        else
            parts[#parts + 1] = expression().text:gsub("^%b()$", function(text) return text:sub(2, -2) end)
        end
        accept ","
    end
    return (declared and declared .. " " or "") .. table.concat(parts, ", ")
end

---@return string
function statement()
    local outer = locals
    local text
    if accept "{" then
        locals, text = setmetatable({}, { __index = outer }), "{\n"
        while not accept "}" do text = text .. statement() end
        text = text .. "}\n"
    elseif accept "if" then
        expect "("
        text = "if (" .. clause ")" .. ") " .. statement()
        text = accept "else" and text .. "else " .. statement() or text
    elseif accept "for" then
        expect "("
        locals = setmetatable({}, { __index = outer })
        local start, condition, step = clause ";", clause ";", clause ")"
        text = "for (" .. start .. "; " .. (condition == "" and "true" or condition) .. "; " .. step .. ") " .. statement()
    elseif tokens[at] == "return" or tokens[at] == "break" or tokens[at] == "continue" then
        text = take() .. " " .. clause ";" .. ";\n"
    else
        text = clause ";" .. ";\n"
    end
    locals = outer
    return text
end

local function function_text(name, declaration)
    local parameters = {}
    expect "("
    while not accept ")" do
        local direction = accept "out" or accept "inout" or accept "in" or "in"
        local type_name, parameter = take(), take()
        locals[parameter] = type_name
        parameters[#parameters + 1] = direction .. " " .. type_text(type_name) .. " " .. local_name(parameter)
        accept ","
    end
    local body = statement()
    for _, input in ipairs(sorted_keys(inputs)) do parameters[#parameters + 1] = inputs[input] .. " " .. local_name(input) end
    declaration.inputs = inputs
    return type_text(declaration.type) .. " " .. name .. "(" .. table.concat(parameters, ", ") .. ") " .. body
end

local function struct_text(name, declaration)
    local text = "struct " .. name .. " {\n"
    expect "{"
    while not accept "}" do text = text .. clause(";", true) .. ";\n" end
    declaration.members = locals
    return text .. "};\n"
end

---Adds a declaration to the output, after all that it uses.
---@param declaration Declaration
function emit(name, declaration)
    if declaration.done or declaration.kind == "extern" then return end
    local resume = { at, locals, inputs }
    declaration.done, at, locals, inputs = true, declaration.at, {}, {}
    local text
    if declaration.kind == "function" then
        text = function_text(name, declaration)
    elseif declaration.kind == "struct" then
        text = struct_text(name, declaration)
    elseif declaration.kind == "uniform" then
        local element = declaration.type:match "^(.*)%[%]$"
        local suffix = element and "[" .. tokens[at + 1] .. "]" or declaration.type:match "^sampler" and " : filter_nearest" or ""
        text = "uniform highp " .. (element or declaration.type) .. " " .. name .. suffix .. ";\n"
    else
        expect "="
        text = "const " .. type_text(declaration.type) .. " " .. name .. " = " .. expression().text .. ";\n"
    end
    output[#output + 1] = text
    at, locals, inputs = table.unpack(resume)
end

---Moves past a bracketed run of tokens, and returns how many items it lists.
local function skip_brackets()
    local first, depth, commas = at, 0, 0
    repeat
        local token = take()
        depth = depth + (token:match "^[({[]$" and 1 or token:match "^[)}%]]$" and -1 or 0)
        commas = commas + (depth == 1 and token == "," and 1 or 0)
    until depth == 0
    return at - first > 2 and commas + 1 or 0
end

---Notes where the next global declaration is. Only those that are used are ever parsed.
local function find_global()
    local kind = accept "struct" or accept "uniform" or accept "extern" or accept "in" or "constant"
    local type_name = kind == "struct" and tokens[at] or take()
    repeat
        local name = take()
        local declaration = { kind = kind, type = type_name .. (tokens[at] == "[" and "[]" or ""), at = at }
        if tokens[at] == "(" then
            declaration.kind, declaration.arity = "function", skip_brackets()
            skip_brackets()
            globals[name] = globals[name] or {}
            return table.insert(globals[name], declaration)
        end
        globals[name] = { declaration }
        while tokens[at] ~= "," and tokens[at] ~= ";" do skip_brackets() end
    until take() == ";"
end

---@param source string
---@return string
return function(source)
    tokens, at, globals, output = tokenize(source), 1, {}, {}
    while tokens[at] do find_global() end
    for _, name in ipairs(sorted_keys(globals)) do
        if name:match "^horde_godot_" then emit(name, globals[name][1]) end
    end
    return table.concat(output)
end
