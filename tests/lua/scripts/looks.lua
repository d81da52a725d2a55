-- Pieces, variants, dyes, custom floats and layers, and the queries and cameras that take layers.
local check, horde = require "check", require "horde"
local case, same, raises = check.case, check.same, check.raises

-- A body at X = 0, and the pieces p1 to p64 at X = 1 to 64. Each is a white triangle, 1 wide and 1 tall, that faces +Z.
-- The body takes dye 1, and is green in the variant "mossy".
local function bake_wardrobe()
    local stem, nodes, meshes, roots, pieces = os.tmpname(), {}, {}, {}, {}
    local mossy = ',"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]}]}}'
    for i = 0, 64 do
        local name = i == 0 and "body" or "p" .. i
        nodes[i + 1] = ('{"name":"%s","mesh":%d,"translation":[%d,0,0]}'):format(name, i, i)
        meshes[i + 1] = ('{"name":"%s","primitives":[{"attributes":{"POSITION":0},"material":0%s}]}'):format(
            name, i == 0 and mossy or "")
        roots[i + 1], pieces[#pieces + 1] = i, i > 0 and name or nil
    end
    check.write(stem .. ".bin", check.pack("float", { -0.5, 0, 0, 0.5, 0, 0, 0, 1, 0 }))
    check.write(stem .. ".gltf", ([[{"asset":{"version":"2.0"},"scenes":[{"nodes":[%s]}],"nodes":[%s],"meshes":[%s],
        "extensionsUsed":["KHR_materials_variants"],
        "extensions":{"KHR_materials_variants":{"variants":[{"name":"mossy"}]}},
        "materials":[{"name":"linen"},{"name":"moss","pbrMetallicRoughness":{"baseColorFactor":[0,1,0,1]}}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[-0.5,0,0],"max":[0.5,1,0]}],
        "bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"uri":"%s.bin","byteLength":36}]}]]):format(
        table.concat(roots, ","), table.concat(nodes, ","), table.concat(meshes, ","), stem:match "[^/]*$"))
    local asset = horde.bake { inputs = stem .. ".gltf", pieces = pieces, dyes = { { target = "body", slot = 1 } } }
    for _, ending in ipairs { "", ".bin", ".gltf" } do os.remove(stem .. ending) end
    return asset, pieces
end

local asset, all_pieces = bake_wardrobe()
local function new() return horde.crowd(asset, { sprites = false }) end
local function sorted(list)
    table.sort(list)
    return list
end
local TOP_LAYER = bit and bit.lshift(1, 31) or 2 ^ 31 -- negative in LuaJIT

case("an asset lists its names", function()
    local info = asset:get_info()
    same({ info.pieces, info.variants, info.masks }, { all_pieces, { "mossy" }, {} })
    same({ #info.meshes, info.meshes[1], info.materials[1] }, { 65, "body", "linen" })
end)

case("a look is given at spawn, and read back", function()
    local crowd = new()
    local function look(id)
        return { crowd:get(id, "pieces"), crowd:get(id, "variant"), crowd:get(id, "dyes"), crowd:get(id, "layers"),
            { crowd:get(id, "custom") } }
    end
    same(look(crowd:spawn()), { {}, "default", {}, 1, { 0, 0, 0, 0 } })
    local options = { pieces = { "p64", "p1" }, variant = "mossy", dyes = { { 0, 0, 1 }, nil, { 1, 0, 0, 0.2 } },
        custom = { 1, -2, 3, 4 }, layers = 6 }
    local expected = { { "p1", "p64" }, "mossy", { { 0, 0, 1, 1 }, nil, { 1, 0, 0, 0.2 } }, 6, { 1, -2, 3, 4 } }
    same(look(crowd:spawn(options)), expected)
    same(look(crowd:spawn_many({ 0, 0, 0, 0, 0, 1, 0, 0, 0, 0 }, options)[2]), expected)
    local ids = crowd:spawn_many({ { pieces = "p2", dyes = { [4] = { 0, 1, 0 } }, layers = 0 }, {} }, options)
    same(look(ids[1]), { { "p2" }, "mossy", { [4] = { 0, 1, 0, 1 } }, 0, { 1, -2, 3, 4 } })
    same(look(ids[2]), expected)

    local plain = crowd:spawn()
    for _, property in ipairs { "pieces", "variant", "dyes", "layers", "custom" } do
        crowd:set(plain, property, crowd:get(ids[2], property))
    end
    same(look(plain), expected)
end)

case("each of 64 pieces is worn alone, and bounds and picks follow", function()
    local crowd = new()
    local id = crowd:spawn()
    for i, name in ipairs(all_pieces) do
        crowd:set(id, "pieces", { i % 2 == 0 and name or i - 1 })
        same({ crowd:get(id, "pieces"), crowd:bounds(id) }, { { name }, -0.5, 0, 0, i + 0.5, 1, 0 }, 0.01)
        assert(crowd:pick(i, 0.3, 5, 0, 0, -1) == id and not crowd:pick(i % 64 + 1, 0.3, 5, 0, 0, -1))
    end
    crowd:set(id, "pieces", all_pieces)
    same(crowd:get(id, "pieces"), all_pieces)
end)

case("many at once take one value for all, or one for each", function()
    local crowd = new()
    local ids, out = crowd:spawn_many { {}, {} }, { "left over", {}, 3 }
    local RED, BLUE = { 1, 0, 0, 1 }, { 0, 0, 1, 1 }
    for _, row in ipairs {
        { "pieces", { "p3", "p33" }, { { "p3", "p33" }, { "p3", "p33" } } },
        { "pieces", { {}, { "p64" } } },
        { "pieces", {}, { {}, {} } },
        { "variant", "mossy", { "mossy", "mossy" } },
        { "variant", { "default", "mossy" } },
        { "dyes", { RED, BLUE }, { { RED, BLUE }, { RED, BLUE } } },
        { "dyes", { { RED }, { BLUE } } },
        { "dyes", { false, RED }, { { nil, RED }, { nil, RED } } },
        { "dyes", { { nil, BLUE }, {} } },
        { "layers", TOP_LAYER, { 2 ^ 31, 2 ^ 31 } },
        { "layers", { 2 ^ 32 - 1, 2 ^ 24 + 1 } },
        { "custom", { 1, 2, 3, 4, 5, 6, 7, 8 } },
    } do
        crowd:set_many(ids, row[1], row[2])
        same(crowd:get_many(ids, row[1]), row[3] or row[2])
        assert(crowd:get_many(ids, row[1], out) == out)
        same(out, row[3] or row[2])
        out = { "left over", {}, 3 }
    end
    crowd:set_many(ids, "dyes", { RED, RED })
    crowd:get_many(ids, "dyes", out)
    crowd:set_many(ids, "dyes", { nil, BLUE })
    same(crowd:get_many(ids, "dyes", out), { { nil, BLUE }, { nil, BLUE } })
end)

case("bad looks are refused, and change nothing", function()
    local crowd = new()
    local ids = crowd:spawn_many { {}, {} }
    local function spawn(options) crowd:spawn(options) end
    raises("options.pieces[2]: there is no piece 'hat'; the asset has 'p1', 'p2'", spawn, { pieces = { "p1", "hat" } })
    raises("options.pieces[1]: there is no piece 64; counting from 0", spawn, { pieces = { 64 } })
    raises("options.pieces: table expected, got number", spawn, { pieces = 3 })
    raises("there is no variant 'rusty'; the asset has 'default', 'mossy'", spawn, { variant = "rusty" })
    raises("options.dyes[1]: table expected, got number", spawn, { dyes = { 0, 0, 1 } })
    raises("options.dyes: colours for the slots 1 to 4", spawn, { dyes = { [5] = { 0, 0, 1 } } })
    raises("options.dyes[2]: numbers from 0 to 1 expected, got 255", spawn, { dyes = { [2] = { 0, 0, 255 } } })
    raises("options.dyes[1]: red, green, blue and perhaps a strength", spawn, { dyes = { { 0, 1 } } })
    raises("options.custom: 4 numbers expected", spawn, { custom = { 1 } })
    raises("options.layers: a mask of 32 bits expected", spawn, { layers = 2 ^ 32 })
    raises("pieces: it takes only 1", crowd.set, crowd, ids[1], "pieces", "p1", "p2")
    raises("values[2]: a mask of 32 bits", crowd.set_many, crowd, ids, "layers", { 2, 0.5 })
    raises("one for each of 2 ids, expected, got 3", crowd.set_many, crowd, ids, "layers", { 2, 2, 2 })
    raises("filter: unknown key 'touching'", crowd.within, crowd, 0, 0, 0, 1, nil, { touching = true })
    same(crowd:get_many(crowd:list(), "layers"), { 1, 1 })
end)

case("every query takes layers, and none finds the hidden", function()
    local crowd, camera = new(), check.front_camera()
    local ids = crowd:spawn_many { { z = 3, layers = 0 }, { z = 2 }, { z = 1, layers = TOP_LAYER }, { layers = 3 } }
    local function found(filter)
        local all = sorted(crowd:within(0, 0, 0, 9, nil, filter))
        same(sorted(crowd:in_box(1, -math.huge, 9, -1, math.huge, -9, nil, filter)), all)
        same(sorted(crowd:in_frustum(camera, nil, nil, nil, nil, nil, filter)), all)
        assert(crowd:nearest(0, 0, 5, nil, filter) == all[1] and crowd:pick(0, 0.3, 5, 0, 0, -1, nil, filter) == all[1])
        return all
    end
    same(found(), { ids[2], ids[3], ids[4] })
    same(found { layers = 1 }, { ids[2], ids[4] })
    same(found { layers = TOP_LAYER }, { ids[3] })
    same(found { layers = -2 }, { ids[3], ids[4] })
    same(found { layers = 0 }, {})
    same(found { layers = 1, accept = function(id) return id ~= ids[2] end }, { ids[4] })
    camera.layers = 2
    same(crowd:in_frustum(camera), { ids[4] })
    camera.layers = 0
    same(crowd:in_frustum(camera), {})
end)

case("a drag selects by the picture's coordinates", function()
    local crowd, camera = new(), check.front_camera()
    local ids = crowd:spawn_many { { x = -1, y = 2 }, { x = 1, y = 2 }, { x = -1 }, { x = 1 } }
    same(crowd:in_frustum(camera, 0, 0, 0.5, 0.5), { ids[1] })
    same(sorted(crowd:in_frustum(camera, 1, 1, 0, 0.5)), { ids[3], ids[4] })
    same(crowd:in_frustum(camera, 0.5, 0.5, 0.5, 0.5), {})
    local x, y = horde.project(camera, 1, 0.4, 0)
    same(crowd:in_frustum(camera, x, y, x + 0.02, y + 0.02), {})
    same(crowd:in_frustum(camera, x, y, x + 0.02, y + 0.02, nil, { touching = true }), { ids[4] })
    same(crowd:in_box(0.9, 0.3, -1, 1.1, 0.5, 1, nil, { touching = true }), { ids[4] })
end)

host.open_context()

local function picture(renderer, view, pass)
    host.clear()
    pass = pass or {}
    pass.light = { direction = { 0, 0, 1 }, sun = { 1, 1, 1 } }
    renderer:draw(view, pass)
    return { { host.pixel(0.5, 0.75) }, { host.pixel(0.83, 0.75) } } -- the body, and p1
end
local BLACK, WHITE = { 0, 0, 0 }, { 255, 255, 255 }

case("looks and layers are drawn", function()
    local crowd, camera = new(), check.front_camera()
    local id, view, renderer = crowd:spawn { layers = TOP_LAYER }, horde.view(crowd), horde.renderer(crowd)
    view:cull(camera)
    same(picture(renderer, view), { WHITE, BLACK }, 2)
    crowd:set(id, "pieces", { "p1" })
    crowd:set(id, "variant", "mossy")
    same(picture(renderer, view), { { 0, 255, 0 }, WHITE }, 2)
    crowd:set(id, "dyes", { { 0, 0, 1 } })
    for layers, seen in pairs { [TOP_LAYER] = 1, [1] = 0, [0] = 0 } do
        camera.layers = layers
        same({ view:cull(camera), (renderer:count(view)) }, { seen, seen })
        same(picture(renderer, view), seen == 1 and { { 0, 0, 255 }, WHITE } or { BLACK, BLACK }, 2)
    end
end)

case("the discard hook reads custom floats and uniforms, on its layers", function()
    local crowd = new()
    local id, view = crowd:spawn { pieces = "p1", custom = { 0.25, 0, 0, 0 } }, horde.view(crowd)
    local renderer = horde.renderer(crowd, { discard_layers = 2, discard_source = [[uniform float more;
        bool horde_discard(horde_surface surface) { return surface.position.x < surface.custom.x + more; }]] })
    view:cull(check.front_camera())
    same(picture(renderer, view), { WHITE, WHITE }, 2)
    crowd:set(id, "layers", 2)
    same(picture(renderer, view), { BLACK, WHITE }, 2)
    same(picture(renderer, view, { uniforms = { more = 1 } }), { BLACK, BLACK })
    raises("options.discard_layers: at least one layer", horde.renderer, crowd, { discard_layers = 0 })
end)

case("motion vectors follow the instance and the camera", function()
    local crowd, camera, before = new(), check.front_camera(), check.front_camera()
    local id, view = crowd:spawn { x = -0.3 }, horde.view(crowd)
    local renderer = horde.renderer(crowd, { motion_vectors = true })
    host.add_motion_buffer()
    view:cull(camera)
    picture(renderer, view)
    crowd:advance(0.1)
    crowd:set(id, "position", 0, 0, 0)
    picture(renderer, view)
    same({ host.motion(0.5, 0.75) }, { 0.1, 0 })
    before.view = horde.look_at({ 0, 1.6, 10 }, { 0, 1.6, 0 })
    picture(renderer, view, { previous_camera = before })
    same({ host.motion(0.5, 0.75) }, { 0.1, 0.2 })
end)
