-- A steady frame leaves nothing for the collector, whatever it calls.
local check, horde = require "check", require "horde"
if jit then jit.off() end -- its traces are allocations too

host.open_context()
local crowd, camera = check.puppet_crowd { sprites = false }, check.front_camera()
local view, renderer = horde.view(crowd), horde.renderer(crowd)
local quiet_crowd, ids = check.puppet_crowd(), {}
for i = 1, 40 do ids[i] = crowd:spawn { x = i % 8, z = i / 8, phase = i / 40, user = i } end
crowd:add_marker("walk", 0.5, ("a name too long for Lua to intern, "):rep(3))

local events, found, numbers, matrices, matrix, instance, info, stats = {}, {}, {}, {}, {}, {}, {}, {}
local attack, spawn, pass = { fade = 0.1, next_clip = "walk" }, { x = 50 }, { light = { fog = { 1, 1, 1 } } }
local event_count, found_count = 0, 0

local function odd(_, user) return user % 2 == 1 end

local dyes, pieces, drag = { nil, { 0, 0, 1 } }, {}, { layers = 1, touching = true, accept = odd }
local torch = quiet_crowd:spawn()

local function frame(number)
    crowd:advance(1 / 20)
    crowd:play(ids[number % #ids + 1], "attack", attack)
    crowd:remove(crowd:spawn(spawn))
    for _, event in ipairs(crowd:poll(events)) do event_count = event_count + (event.user and 1 or 0) end
    quiet_crowd:poll(events) -- one list may serve several crowds
    found_count = found_count + #crowd:within(0, 0, 0, number % 8, found, odd)
    crowd:set_many(found, "yaw", crowd:get_many(found, "yaw", numbers))
    crowd:socket_many(found, "tip", matrices)
    crowd:socket(ids[1], "tip", matrix)
    crowd:set(ids[2], "position", crowd:get(ids[2], "position"))
    crowd:get_instance(crowd:nearest(3, 0, 3, nil, odd), instance)
    crowd:pick(1, 0.5, 20, 0, 0, -1, nil, odd)
    crowd:get_info(info)
    crowd:set(ids[3], "dyes", dyes)
    crowd:get(ids[3], "dyes", dyes)
    crowd:get(ids[3], "pieces", pieces)
    crowd:in_frustum(camera, 0, 0, 1, 1, found, drag)
    crowd:set_many(found, "layers", crowd:get_many(found, "layers", numbers))
    crowd:attach(ids[4], "tip", quiet_crowd, torch)
    quiet_crowd:get_attachment(torch, numbers)
    horde.orthographic(-1, 1, -1, 1, 1, 20, camera.projection)
    view:cull(camera)
    renderer:draw(view, pass)
    renderer:get_stats(stats)
end

host.clear()
for number = 1, 200 do frame(number) end
collectgarbage()
collectgarbage "stop"
for number = 201, 240 do frame(number) end -- the collector shrank Lua's stack, and took the names of unused keys
event_count, found_count = 0, 0
local before, allocations = collectgarbage "count", host.allocations()
for number = 241, 440 do frame(number) end
local grown, made = collectgarbage "count" - before, host.allocations() - allocations
check.same({ kilobytes = grown, allocations = made }, { kilobytes = 0, allocations = 0 }, 0)
assert(event_count > 500 and found_count > 500)
