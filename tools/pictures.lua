-- The manual's pictures of variety and steering: horde run tools/pictures.lua NAME. tools/pictures.sh runs it.
local horde, steer, game = require "horde", require "horde.steer", require "horde.game"
local asset = horde.bake(game.folder .. "/../assets/zombie-varied.json")
local crowd, info = horde.crowd(asset), asset:get_info()
game.crowds = { crowd }

local function spawn(x, z, clip)
    local pieces, dyes = {}, {}
    for _, piece in ipairs(info.pieces) do
        if math.random() < 0.4 then pieces[#pieces + 1] = piece end
    end
    for slot = 1, 4 do dyes[slot] = { math.random() ^ 2, math.random() ^ 2, math.random() ^ 2 } end
    return crowd:spawn { x = x, z = z, clip = clip, phase = math.random(), pieces = pieces, dyes = dyes,
                         variant = math.random(0, #info.variants) }
end

local scenes = {}

function scenes.variety()
    for x = -3.5, 3.5 do crowd:set(spawn(x * 1.1, 0, "walk"), "yaw", 0.4) end
    game.camera.eye, game.camera.target, game.camera.field_of_view = { 0, 2.5, 12 }, { 0, 0.9, 0 }, 12
end

function scenes.steering()
    local bounds = { min = { -40, -40 }, max = { 40, 40 } }
    local walls = { { box = { -1, -40, 0, -2 }, height = 2 }, { box = { -1, 2, 0, 40 }, height = 2 },
                    { box = { 7, -2, 10, 2 }, height = 2 } }
    local world, ids = steer.world(bounds), {}
    for _, wall in ipairs(walls) do world:block(table.unpack(wall.box)) end
    game.set_terrain { min = bounds.min, max = bounds.max, walls = walls }
    for i = 1, 500 do ids[i] = spawn(-25 + 22 * math.random(), 24 * math.random() - 12) end
    world:add(crowd, ids, { goal = world:goal(30, 0, { radius = 5 }) })
    game.camera.eye, game.camera.target, game.camera.field_of_view = { 5, 20, 24 }, { 3, 0, 0 }, 26
    function game.update(dt)
        world:step(dt)
        crowd:advance(dt)
    end
end

scenes[...]()
