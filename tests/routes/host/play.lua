-- play.lua MODEL: bakes and plays with the installed modules.
local horde = require "horde"
local crowd = horde.crowd(require "horde.bake" { inputs = { arg[1] }, keep_clips = { "walk" } })
local id = crowd:spawn { clip = "walk" }
crowd:advance(0.25)
assert(math.abs(crowd:time(id) - 0.25) < 1e-6)
local world = require "horde.steer".world { min = { -1, -1 }, max = { 1, 1 } }
world:add(crowd, id)
assert(world:has(crowd, id))
