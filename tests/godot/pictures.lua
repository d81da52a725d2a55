-- pictures.lua field|features|textures|variety [ground|shadows]: the scenes of pictures.gd, for `horde run` to draw with OpenGL.
local horde, game = require "horde", require "horde.game"
local scene, extra = ...
local paths = {
    field = "expected/zombie.horde", features = "dressed.horde", textures = "card.horde", variety = "varied.horde",
}
local crowd = horde.crowd(horde.load(paths[scene]))
local crowds = { crowd }

if scene == "field" then
    for index = 0, 1599 do
        crowd:spawn { clip = index % 3, x = (index % 40 - 19.5) * 2, z = -2 * (index // 40), yaw = index, phase = index % 7 / 7 }
    end
    game.camera = { eye = { 0, 5, 5 }, target = { 0, 0, -6 }, field_of_view = 45 }
elseif scene == "variety" then
    for index = 0, 399 do
        crowd:spawn {
            x = (index % 20 - 9.5) * 2, z = -4 * (index // 20), pieces = { index % 6 }, dyes = { { index % 2, 1, 0 } },
        }
    end
    game.camera = { eye = { 0, 5, 5 }, target = { 0, 0, -6 }, field_of_view = 45 }
elseif scene == "textures" then
    crowd:spawn { x = -0.6, yaw = 0.3 }
    crowd:spawn { x = 0.6, yaw = 3 }
    game.camera = { eye = { 0, 1.4, 2 }, target = { 0, 0.5, 0 }, field_of_view = 35 }
else
    local ids = {}
    for index = 0, 3 do ids[index] = crowd:spawn { clip = "walk", x = index * 1.2 - 1.8, yaw = 0.4, phase = index / 4 } end
    crowd:play(ids[0], "attack", { mask = "upper" })
    crowd:set(ids[0], "aim", 0.6, 0.3)
    crowd:set(ids[1], "dyes", { { 1, 0, 0 } })
    crowd:set(ids[1], "scale", -1, 1, 1)
    crowd:set(ids[2], "tint", 0, 1, 1)
    crowd:set(ids[2], "motion", 0.6, 0, 0, 0, 0, 0, 1, 2)
    crowd:play(ids[3], "die", { fade = 1 })
    for parent, path in pairs { [ids[0]] = paths.features, [ids[3]] = paths.field } do
        local riders = horde.crowd(horde.load(path))
        table.insert(crowds, riders)
        local rider = riders:spawn { clip = "run" }
        crowd:attach(parent, "hand.R", riders, rider)
        riders:set(rider, "scale", 0.4)
    end
    game.camera = { eye = { 0, 3, 4 }, target = { 0, 0.9, 0 }, field_of_view = 35 }
end
for _, each in ipairs(crowds) do each:advance(0.5) end

game.crowds = crowds
local ambient = { 0.3, 0.3, 0.3 }
game.light = {
    direction = { 2, 3, 2 }, sun = { 0.7, 0.7, 0.7 }, sky = ambient, ground = ambient, fog = { 0, 0, 1 }, fog_density = 0,
}
game.ground = extra ~= nil and { 0.8, 0.8, 0.8 }
game.shadow_reach = extra == "shadows" and 30 or 0
