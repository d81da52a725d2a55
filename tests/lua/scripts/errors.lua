-- Bad arguments raise errors that name them, and change nothing.
local check, horde = require "check", require "horde"
local NAN = 0 / 0

local asset, closed, closed_asset = horde.open(host.puppet()), check.puppet_crowd(), horde.open(host.puppet())
local crowd = horde.crowd(asset, { sprites = false })
local id, stale, orphan_view = crowd:spawn { x = 1 }, crowd:spawn(), horde.view(closed)
crowd:remove(stale)
closed:close()
closed:close()
closed_asset:close()

for _, row in ipairs {
    { "path: string expected, got no value", horde.load },
    { "missing.horde", horde.load, "missing.horde" },
    { "path: the string holds a zero byte", horde.load, "a\0b" },
    { "bytes: string expected, got table", horde.open, {} },
    { "asset: horde.asset expected, got userdata", horde.crowd, crowd },
    { "asset: the horde.asset is closed", horde.crowd, closed_asset },
    { "options: unknown key 'capcity'; the keys are capacity, sprites", horde.crowd, asset, { capcity = 1 } },
    { "options.capacity: whole number", horde.crowd, asset, { capacity = 1.5 } },
    { "options.sprites: boolean expected, got number", horde.crowd, asset, { sprites = 0 } },
    { "self: horde.crowd expected, got number", crowd.advance, 0.1 },
    { "self: the horde.crowd is closed", crowd.advance, closed, 0.1 },
    { "self: its horde.crowd is closed", orphan_view.cull, orphan_view, check.front_camera() },
    { "seconds: number expected, got NaN", crowd.advance, crowd, NAN },
    { "seconds: number expected, got string", crowd.advance, crowd, "1" },
    { "seconds: a step takes from 0", crowd.advance, crowd, -1 },
    { "speed: speed takes numbers from", crowd.set_speed, crowd, 1e4 },
    { "options.x: 1e+300 is too large", crowd.spawn, crowd, { x = 1e300 } },
    { "options.velocity[2]: number expected, got NaN", crowd.spawn, crowd, { velocity = { 0, NAN, 0 } } },
    { "options.tint: 3 numbers expected, got 4", crowd.spawn, crowd, { tint = { 1, 1, 1, 1 } } },
    { "options.velocity: list expected", crowd.spawn, crowd, { velocity = { x = 1 } } },
    { "options: named options expected", crowd.spawn, crowd, { 1, 2, 3 } },
    { "tint takes numbers from 0 to 15", crowd.spawn, crowd, { tint = -1 } },
    { "options.clip: there is no clip 'fly'; the asset has 'walk', 'run'", crowd.spawn, crowd, { clip = "fly" } },
    { "clip: there is no clip 6; counting from 0", crowd.play, crowd, id, 6 },
    { "clip: name or index expected, got no value", crowd.play, crowd, id },
    { "options.mode: 'twice' is not one of", crowd.play, crowd, id, "die", { mode = "twice" } },
    { "options: next_clip and the mode 'then'", crowd.play, crowd, id, "die", { mode = "then" } },
    { "options.fade: 0 or more expected", crowd.play, crowd, id, "die", { fade = -1 } },
    { "id: " .. stale .. " is stale", crowd.time, crowd, stale },
    { "id: whole number", crowd.remove, crowd, id + 0.5 },
    { "ids[2]: " .. stale .. " is stale", crowd.remove_many, crowd, { id, stale } },
    { "ids[2]: " .. stale .. " is stale", crowd.play_many, crowd, check.pack("uint64_t", { id, stale }), "die" },
    { "ids: id " .. id .. " is listed twice", crowd.remove_many, crowd, { id, id } },
    { "ids: a multiple of 8 bytes", crowd.remove_many, crowd, "abc" },
    { "ids: table or packed string expected", crowd.remove_many, crowd, id },
    { "clip: one clip, or one for each", crowd.play_many, crowd, { id }, { "die", "run" } },
    { "spawns[2].yaw: number expected, got boolean", crowd.spawn_many, crowd, { {}, { yaw = true } } },
    { "spawns: 5 numbers a spawn expected", crowd.spawn_many, crowd, { 1, 2, 3 } },
    { "out: table expected, got number", crowd.spawn_many, crowd, { {} }, nil, 1 },
    { "property: 'colour' is not one of", crowd.set, crowd, id, "colour", 1 },
    { "position: number expected, got no value", crowd.set, crowd, id, "position", 1, 2 },
    { "yaw: it takes only 1", crowd.set, crowd, id, "yaw", 1, 2 },
    { "values: 3 numbers for all", crowd.set_many, crowd, { id }, "position", { 1, 2 } },
    { "values[1]: number expected, got NaN", crowd.set_many, crowd, { id }, "yaw", check.pack("float", { NAN }) },
    { "socket: there is no socket 'hand'; the asset has 'tip'", crowd.socket, crowd, id, "hand" },
    { "radius: 0 or more expected", crowd.within, crowd, 0, 0, 0, -1 },
    { "max_distance: number expected, got NaN", crowd.nearest, crowd, 0, 0, 0, NAN },
    { "filter: function or table expected, got number", crowd.pick, crowd, 0, 0, 0, 0, 0, 1, 5, 1 },
    { "dz: number expected, got nil", crowd.pick, crowd, 0, 0, 0, 0, 0 },
    { "camera: a camera needs", horde.ray, { height = 1 }, 0, 0 },
    { "target: it is at the eye", horde.look_at, { 1, 1, 1 }, { 1, 1, 1 } },
    { "field_of_view: less than 180", horde.perspective, 180, 1, 1, 2 },
    { "must differ", horde.orthographic, 0, 0, 0, 1, 0, 1 },
    { "no OpenGL context is current", horde.renderer, crowd },
    { "no framebuffer is bound", horde.depth_texture },
} do
    local last = 0
    for key in pairs(row) do last = math.max(last, key) end
    check.raises(check.unpack(row, 1, last))
end
check.same({ crowd:list(), crowd:clip(id), crowd:get(id, "position") }, { { id }, "walk", 1, 0, 0 })
check.raises("to 'advance' (seconds: ", function() crowd:advance() end)
check.contains(tostring(closed), "(closed)")

check.case("a filter's error arrives whole, after the search", function()
    local thrown, calls = {}, 0
    crowd:spawn_many { {}, {}, {} }
    local _, caught = pcall(crowd.within, crowd, 0, 0, 0, 9, nil, function()
        calls = calls + 1
        error(thrown)
    end)
    assert(caught == thrown and calls == 1)
    check.raises("yield", coroutine.wrap(function() crowd:nearest(0, 0, 0, nil, coroutine.yield) end))
    check.same(#crowd:within(0, 0, 0, 9), 4)
end)

check.case("a filter cannot change or search its crowd", function()
    local view, camera = horde.view(crowd), check.front_camera()
    for _, filter in ipairs {
        function(each) crowd:remove(each) end,
        function() crowd:spawn() end,
        function() crowd:advance(1) end,
        function() crowd:close() end,
        function() crowd:set_asset(asset) end,
        function() crowd:poll() end,
        function() crowd:pick(0, 1, 5, 0, 0, -1) end,
        function() view:cull(camera) end,
    } do
        check.raises("a filter may only read", crowd.pick, crowd, 0, 1, 5, 0, 0, -1, nil, filter)
    end
    local other = horde.crowd(asset)
    check.same(#crowd:within(0, 0, 0, 9, nil, function(each)
        other:spawn_many(crowd:get_many({ each, each, each, each, each }, "yaw"))
        return #other:within(0, 0, 0, 1) > 1
    end), 3)
end)
