-- play.lua MODEL: bakes with the installed modules, and steers a crowd through a gate.
local horde, steer = require "horde", require "horde.steer"
local crowd = horde.crowd(require "horde.bake" { inputs = { arg[1] }, keep_clips = { "walk" } })
local ids = {}
for i = 1, 40 do ids[i] = crowd:spawn { clip = "walk", x = -8, z = i / 2 - 10 } end
crowd:advance(0.25)
assert(math.abs(crowd:time(ids[1]) - 0.25) < 1e-6)

local world = steer.world { min = { -20, -20 }, max = { 20, 20 } }
world:block(-1, -20, 1, 4)
world:block(-1, 8, 1, 20)
world:add(crowd, ids, { goal = world:goal(12, 0, { radius = 7 }) })
for _ = 1, 600 do
    world:step(0.1)
    crowd:advance(0.1)
end
assert(#crowd:within(12, 0, 0, 8) == #ids)
