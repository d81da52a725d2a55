-- The README's picture: plays the game until the horde is through the first gate, and looks at it from the ground.
local game = require "horde.game"
local LAST_FRAME = 1560

game.folder = game.folder .. "/../examples"
assert(loadfile(game.folder .. "/zombies.lua"))()
local update, frame = game.update, 0

function game.down(key)
    return key == "mouse left" and frame > 600 and frame < 1300 or key == "s" and frame < 110
end

-- The player aims at the nearest zombie.
function game.ray()
    local _, _, x, _, z = game.crowds[1]:nearest(0, 0, 3, nil, { layers = 1 })
    return x, 99, z, 0, -1, 0
end

function game.update(dt)
    frame = frame + 1
    update(dt)
    if frame < LAST_FRAME then return end
    game.camera = { eye = { 4, 4.2, -2.5 }, target = { -1, 1.4, -26 }, field_of_view = 44 }
    game.light.sun, game.light.fog, game.light.sky = { 2.9, 1.9, 1 }, { 0.75, 0.33, 0.14 }, { 0.28, 0.33, 0.5 }
    game.shadow_reach, game.text = 70, nil
    game.quit()
end
