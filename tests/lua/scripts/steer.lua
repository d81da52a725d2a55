local check, horde, steer = require "check", require "horde", require "horde.steer"

local function new_world() return steer.world { min = { -20, -20 }, max = { 20, 20 } } end

local function line_up(crowd, count)
    local ids = {}
    for i = 1, count do ids[i] = crowd:spawn { x = -10, z = i - count / 2 } end
    return ids
end

local function play(world, crowd, seconds)
    for _ = 1, seconds * 10 do
        world:step(0.1)
        crowd:advance(0.1)
    end
end

check.case("the annotations and the manual have every function", function()
    local world = new_world()
    check.same_functions({ "horde/steer.lua" }, {
        ["steer."] = steer,
        ["world:"] = getmetatable(world).__index,
        ["goal:"] = getmetatable(world:goal(0, 0)).__index,
    }, "steering.md")
end)

check.case("the manual's examples run", function()
    local code = ""
    for part in check.read(check.source .. "/docs/steering.md"):gmatch "```lua\n(.-)```" do code = code .. part end
    check.contains(code, "world:step")
    code = code:gsub('"zombie%.horde"', function() return ("%q"):format(check.build .. "/zombie.horde") end)
    assert(load("local dt = 1 / 60 " .. code, "=the manual"))()
end)

check.case("a crowd goes round a block, over a slope, and arrives", function()
    local world, crowd = new_world(), check.puppet_crowd()
    world:set_heights({ 0, 4, 0, 4 }, 2, 2)
    local door = world:block(0, -30, 1, 30)
    check.same({ world:get_ground(0.5, 0) }, { 2.05, true, -0.0995, 0.995, 0 })
    world:block(0, -5, 1, 5)
    world:remove_block(door)
    local goal, ids = world:goal(0, 0, { radius = 3 }), line_up(crowd, 6)
    goal:move(10, 1)
    check.same({ goal:get_position() }, { 10, 1 })
    world:add(crowd, ids, { goal = goal, speed = 2, radius = 0.25, gait = { idle = "still", walk_speed = 2 } })
    world:finish_fields()
    play(world, crowd, 2)
    check.same({ crowd:get_instance(ids[1]).clip, world:get_agent(crowd, ids[1]).state }, { "walk", "moving" })
    play(world, crowd, 25)
    local arrivals = world:poll()
    check.same(#arrivals, 6)
    for i, arrival in ipairs(arrivals) do
        assert(arrival.crowd == crowd and arrival.goal == goal and arrival.id == ids[i] and arrival.state == "arrived")
        local agent = world:get_agent(crowd, ids[i])
        check.same({ crowd:get(ids[i], "position") }, { agent.x, 2 + agent.x / 10, agent.z })
        check.same({ crowd:get_instance(ids[i]).clip, agent.radius }, { "still", 0.25 })
    end
    check.same(#world:poll(arrivals), 0)
    world:lay(crowd, ids[1], 1.8)
    assert(not world:has(crowd, ids[1]) and world:has(crowd, ids[2]))
    goal:remove()
    assert(world:get_agent(crowd, ids[2]).goal == nil)
    check.raises("no such goal", goal.move, goal, 0, 0)
end)

check.case("speeds and pushes are one for all, or one for each", function()
    local world, crowd = new_world(), check.puppet_crowd()
    local ids = line_up(crowd, 2)
    world:add(crowd, check.pack("uint64_t", ids), { goal = world:goal(15, 0), speed = 0, gait = false })
    world:push(crowd, ids, { 0, -8, 0, 8 })
    world:push(crowd, ids, 4, 0)
    play(world, crowd, 3)
    check.same(crowd:get_many(ids, "position"), { -9, 0, -2, -9, 0, 3 }, 0.1)
    world:explode(-9, -3, 2, 16)
    play(world, crowd, 3)
    check.same(world:get_agent(crowd, ids[1]).z, 0, 0.3)
    world:set_speed(crowd, ids, { 1, 2 })
    world:set_goal(crowd, ids[1], nil)
    check.same({ world:get_agent(crowd, ids[1]).state, world:get_agent(crowd, ids[2]).speed }, { "idle", 2 })
    crowd:remove(ids[1])
    world:remove(crowd, ids)
    check.same(world:get_info().agent_count, 0)
end)

check.case("a restored world goes on the same", function()
    local worlds, crowds, goal, ids = {}, {}, nil, nil
    for i = 1, 2 do
        worlds[i], crowds[i] = new_world(), check.puppet_crowd()
        goal, ids = worlds[i]:goal(10, 0), line_up(crowds[i], 20)
        worlds[i]:add(crowds[i], ids, { goal = goal })
        play(worlds[i], crowds[i], 1)
    end
    local bytes = worlds[1]:save { crowds[1] }
    worlds[2] = steer.restore(bytes, { crowds[2] })
    for i = 1, 2 do
        worlds[i]:get_goal(goal:get_id()):move(0, 10)
        play(worlds[i], crowds[i], 3)
    end
    check.same(crowds[2]:get_many(ids, "position"), crowds[1]:get_many(ids, "position"), 0)
    assert(worlds[1]:save { crowds[1] } == worlds[2]:save { crowds[2] })
    check.raises("cut short", steer.restore, bytes:sub(1, -9), { crowds[2] })
    check.raises("same order", steer.restore, bytes, { check.puppet_crowd() })
    check.raises("not in the list", worlds[1].save, worlds[1])
end)

check.case("bad arguments are named", function()
    local world, crowd = new_world(), check.puppet_crowd()
    local id = crowd:spawn()
    check.raises("min below its max", steer.world, {})
    check.raises("too large", steer.world, { min = { -1e6, -1e6 }, max = { 1e6, 1e6 } })
    check.raises("x: number expected, got NaN", world.goal, world, 0 / 0, 0)
    check.raises("outside the world", world.goal, world, 21, 0)
    check.raises("options.gait: unknown key 'jog'", world.add, world, crowd, id, { gait = { jog = "run" } })
    check.raises("another world", world.add, world, crowd, id, { goal = new_world():goal(0, 0) })
    check.raises("horde.crowd expected", world.add, world, {}, id)
    check.raises("no such agent", world.set_speed, world, crowd, id, 1)
    check.raises("2 numbers expected, got 3", world.push, world, crowd, id, { 1, 2, 3 })
    check.raises("4 numbers expected, got 3", world.set_heights, world, { 1, 2, 3 }, 2, 2)
    world:add(crowd, id)
    check.raises("a filter may only read", crowd.within, crowd, 0, 0, 0, 5, nil, function() world:step(1) end)
end)

check.case("views cull again when the world moves an instance", function()
    host.open_context()
    local world, crowd = new_world(), check.puppet_crowd { sprites = false }
    world:add(crowd, crowd:spawn { x = 10 })
    local view, renderer = horde.view(crowd), horde.renderer(crowd)
    view:cull(check.front_camera())
    renderer:draw(view)
    check.same(renderer:get_stats().triangles, 0)
    world:block(0.3, -20, 20, 20)
    renderer:draw(view)
    assert(renderer:get_stats().triangles > 0)
end)

check.case("worlds, crowds and goals may go in any order", function()
    local world, closed, weak = new_world(), check.puppet_crowd(), setmetatable({}, { __mode = "v" })
    local goal = world:goal(0, 0)
    weak[1] = check.puppet_crowd()
    world:add(weak[1], line_up(weak[1], 3), { goal = goal })
    world:add(closed, line_up(closed, 2), { goal = goal })
    closed:close()
    collectgarbage()
    world:step(1)
    check.same(world:get_info().agent_count, 3)
    world:remove_crowd(weak[1])
    for _ = 1, 3 do collectgarbage() end
    assert(weak[1] == nil)
    world:close()
    check.raises("closed", goal.move, goal, 1, 1)
    goal = new_world():goal(0, 0)
    collectgarbage()
    goal:move(1, 1)
end)

check.case("a steady frame makes no garbage", function()
    if jit then jit.off() end -- its traces are allocations too
    local world, crowd, arrivals, agent, total = new_world(), check.puppet_crowd(), {}, {}, 0
    local goal, ids = world:goal(0, 0, { radius = 8 }), line_up(crowd, 10)
    world:add(crowd, ids, { goal = goal, speed = 4 })
    local function frames(count)
        for frame = 1, count do
            goal:move(frame % 100 < 50 and 11 or -11, 0)
            world:step(0.1)
            total = total + #world:poll(arrivals)
            world:get_agent(crowd, ids[1], agent)
        end
    end
    frames(400)
    collectgarbage "stop"
    frames(200)
    total = 0
    local before = collectgarbage "count"
    frames(200)
    check.same(collectgarbage "count", before, 0)
    assert(total > 10)
end)
