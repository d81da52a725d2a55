-- The calls that release 1.1 added to Lua, on its files and saves. It runs in the folder that has those.
local horde, steer = require "horde", require "horde.steer"

local function near(actual, expected) assert(math.abs(actual - expected) < 0.01, actual .. " is not " .. expected) end

local function read(path)
    local file <close> = assert(io.open(path, "rb"))
    return file:read "a"
end

local walker, rider = horde.load "vertices.horde", horde.load "bones.horde"
local info = walker:get_info()
assert(info.pieces[2] == "hat" and info.variants[1] == "pale" and info.masks[1] == "upper" and info.joints[1] == "hips")
assert(horde.load("textures.horde"):get_info().variants[1] == "negative")
repeat until rider:step_sprites(2, { frames_per_second = 1, directions = 4, max_resolution = 8 }) == 1
horde.load("bones.horde"):open_sprites(rider:save_sprites())

-- The saved game.
local crowd, riders = horde.restore({ walker, rider }, read "crowds.save")
local world = steer.restore(read "world.save", { crowd, riders })
local ids, child = crowd:list(), riders:list()[1]
assert(#ids == 6 and crowd:get_user(ids[2]) == 101 and crowd:get(ids[2], "pieces")[1] == "hat")
assert(crowd:get(ids[2], "variant") == "pale" and crowd:get(ids[2], "layers") == 2)
near(crowd:get(ids[2], "dyes")[2][2], 0.2)
assert(crowd:get_mask(ids[2]).clip == "attack" and crowd:poll()[1].masked)
assert(select(3, riders:get_attachment(child)) == "head")
near(world:get_ground(0, 0), 1)

local function play(seconds)
    for _ = 1, seconds * 20 do
        world:step(0.05)
        crowd:advance(0.05)
        riders:advance(0.05)
    end
end
play(30)
assert(#world:poll() == 6 and #crowd:in_box(1.5, 1, -4, 8, 2, 4) == 6)

-- Looks, masks, places and queries.
local id = crowd:spawn { clip = "run", x = -5, pieces = { "tie", "hair" }, variant = "burnt", dyes = { { 0, 0, 1 } },
                         custom = { 1, 2, 3, 4 }, layers = 8, turn_rate = 1 }
assert(select(4, crowd:get(id, "custom")) == 4 and crowd:nearest(0, 0, 0, 100, { layers = 8 }) == id)
crowd:play(id, "attack", { mask = "upper", mode = "release", next_fade = 0.1 })
crowd:set(id, "aim", 0.5, 0.2)
crowd:set(id, "mute", "all")
crowd:mute_marker "hit"
assert(crowd:get_instance(id).mask == "upper")
crowd:stop_mask_many({ id }, 0)
assert(not crowd:get_mask(id))
crowd:set_many({ id }, "place", { -6, 0, 1, 0 })
crowd:set(id, "motion", -6, 0, 2, 0, 0, 0, 0, 0)
assert(select(5, crowd:bounds(id)) > 1)
local camera = { view = horde.look_at({ -6, 1, 9 }, { -6, 1, 0 }), height = 99,
                 projection = horde.perspective(30, 1, 1, 99) }
assert(crowd:in_frustum(camera, 0, 0, 1, 1, nil, { touching = true })[1] == id)
riders:detach(child)
assert(not riders:get_attachment(child))
crowd:attach_many({ id }, "hand.R", riders, { child })
crowd:trim()

-- Steering.
world:close()
world = steer.world { min = { -8, -4 }, max = { 8, 4 }, cell_size = 0.5, tick_rate = 20, field_rate = 1e6, capacity = 4,
                      max_bytes = 1 << 24 }
world:set_heights({ 1, 1, 1, 1 }, 2, 2)
world:remove_block(world:block(-1, -4, 1, 4))
local goal = world:goal(0, 0, { size = { 1, 1 }, radius = 0.5 })
world:add(crowd, id, { goal = goal, speed = 1, radius = 0.4, turn_rate = 5, lift = 0.5,
                       gait = { walk = "walk", fade = 0.1 } })
goal:move(3, 0)
world:set_goal(crowd, id, world:get_goal(goal:get_id()))
world:set_speed(crowd, id, 2)
world:push(crowd, id, 1, 0)
world:explode(-7, 2, 2, 1)
world:finish_fields()
play(8)
assert(world:get_agent(crowd, id).state == "arrived" and goal:get_position() == 3 and world:get_info().agent_count == 1)
near(select(2, crowd:get(id, "position")), 1.5)
local copy, copied_riders = horde.restore({ walker, rider }, crowd:save(riders))
assert(steer.restore(world:save { crowd }, { copy }):has(copy, id) and copied_riders:has(child))
world:lay(crowd, id, 1.8)
assert(not world:has(crowd, id))
world:remove(crowd, ids)
world:remove_crowd(crowd)
goal:remove()
