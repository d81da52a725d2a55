-- Plays examples/zombies.lua. It runs in `horde run`, but calls the game's frames itself, so that nothing is drawn.
local check, horde, game = require "check", require "horde", require "horde.game"
local case, same, contains = check.case, check.same, check.contains
local ALIVE, DEAD, DISSOLVING, BARREL = { layers = 1 }, { layers = 2 }, { layers = 4 }, { layers = 8 }

game.folder = check.source .. "/examples"
local save_file, open, rename = os.tmpname(), io.open, os.rename
os.remove(save_file)
local function moved(path) return (path:gsub("^zombies%.save", save_file)) end
-- luacheck: push ignore 122
function io.open(path, mode) return open(moved(path), mode) end
function os.rename(from, to) return rename(moved(from), moved(to)) end
-- luacheck: pop

local baked, bake = {}, horde.bake
function horde.bake(options)
    options.no_levels = true
    baked[options.recipe] = baked[options.recipe] or bake(options)
    return baked[options.recipe]
end

local held, fresh, aim = {}, false, { 0, -26 }
function game.down(key) return held[key] end
function game.pressed(key) return fresh and held[key] end
function game.ray() return aim[1], 99, aim[2], 0, -1, 0 end

local function start(count)
    math.randomseed(1)
    assert(loadfile(game.folder .. "/zombies.lua"))(count)
end

-- Holds the keys for that long. Returns the figures on the screen.
local function play(seconds, keys, step)
    held, step = {}, step or 1 / 60
    for _, key in ipairs(keys or {}) do held[key] = true end
    for frame = 1, math.max(seconds // step, 1) do
        fresh = frame == 1
        game.update(step)
    end
    local figures = {}
    for name, number in game.text:gmatch "(%u+) (%d+)" do figures[name] = tonumber(number) end
    return figures
end

local function all(filter, crowd) return (crowd or game.crowds[1]):within(0, 0, 0, math.huge, nil, filter) end
local function hero() return game.crowds[2], game.crowds[2]:list()[1] end
local function hero_position() return game.crowds[2]:get(select(2, hero()), "position") end

case("it is short", function()
    assert(select(2, check.read(game.folder .. "/zombies.lua"):gsub("\n", "")) < 400)
end)

case("the horde grows while frames are quick, and shrinks while they are slow", function()
    start(4000)
    same(play(2).STANDING, 4000)
    local fewer = play(4, {}, 0.1).STANDING
    assert(fewer < 2000 and fewer == #all(ALIVE))
end)

case("varied zombies come over the hills and through the open gate, keep apart, and get a player who stands", function()
    start(500)
    play(24)
    local zombies, looks, kinds, inside, high = game.crowds[1], {}, 0, 0, 0
    for _, id in ipairs(all(ALIVE)) do
        local x, y, z = zombies:get(id, "position")
        local look = zombies:get(id, "variant") .. table.concat(zombies:get(id, "pieces"))
        kinds = kinds + (looks[look] and 0 or 1)
        looks[look] = true
        if zombies:clip(id) ~= "rise" then
            same(select(3, game.pick_terrain(x, 99, z, 0, -1, 0)), y, 0.25) -- on the drawn ground, not in a wall
            same(zombies:within(x, y, z, 0.15, nil, function(other) return zombies:clip(other) ~= "rise" end), { id })
        end
        inside = inside + (math.abs(x) < 6 and z > -25 and z < -10 and 1 or 0)
        high = high + (y > 1 and 1 or 0)
    end
    assert(kinds > 30 and inside > 20 and high > 20, ("%d %d %d"):format(kinds, inside, high))
    same(#zombies:in_box(-25, -9, 5, 25, 9, 25), 0)
    local x, y, z = hero_position()
    assert(select(2, zombies:nearest(x, y, z)) > 0.4)
    same(play(12).HEALTH, 0)
    same(game.crowds[2]:clip(select(2, hero())), "die")
    same(play(0, { "r" }).HEALTH, 100)
end)

case("the player shoots while running, and walls stop both", function()
    start(500)
    play(17)
    assert(play(1, { "s", "mouse left" }).KILLS > 3)
    local heroes, id = hero()
    same({ heroes:clip(id), heroes:get_mask(id).clip }, { "run", "shoot" })
    assert(select(3, hero_position()) > -6.5) -- those who have hold of the player slow it
    aim = { 0, 99 }
    local kills = play(6, { "s" }).KILLS
    same(select(3, hero_position()), 25.3, 0.3)
    assert(#game.crowds[1]:in_box(-40, -9, 27, 40, 9, 60) > 0 and not heroes:get_mask(id))
    same(play(1, { "mouse left" }).KILLS, kills)
end)

case("a grenade throws bodies back and sets off barrels, and the corpses dissolve", function()
    start(500)
    play(19)
    local zombies, things = game.crowds[1], game.crowds[3]
    local barrel = all(BARREL, things)[1]
    aim = { things:get(barrel, "position"), (select(3, things:get(barrel, "position"))) }
    play(0.94, { "space" })
    local thrown, from = all(DEAD), {}
    assert(#thrown > 5)
    for i, id in ipairs(thrown) do from[i] = { zombies:get(id, "position") } end
    play(1.2)
    local flown, somersaults = 0, 0
    for i, id in ipairs(thrown) do
        local x, _, z = zombies:get(id, "position")
        same(zombies:get(id, "variant"), "burnt")
        somersaults = somersaults + (zombies:clip(id) == "thrown" and 1 or 0)
        flown = flown + math.sqrt((x - from[i][1]) ^ 2 + (z - from[i][3]) ^ 2) / #thrown
    end
    assert(flown > 3 and somersaults > 0 and not things:has(barrel))
    play(1.5)
    for _, id in ipairs(thrown) do same(zombies:get(id, "layers"), DISSOLVING.layers) end
    play(2)
    for _, id in ipairs(thrown) do assert(not zombies:has(id)) end
end)

local function snapshot()
    local zombies, heroes, things = table.unpack(game.crowds)
    return { zombies:get_many(zombies:list(), "motion"), things:get_many(things:list(), "position"),
        heroes:pose(heroes:list()[1]), game.camera.eye, game.text:match "[^\n]*" }
end

case("a resumed game goes on exactly as the saved one did", function()
    start(500)
    aim = { 0, -22 }
    play(0, { "f9" })
    contains(game.text, "No such file")
    play(17)
    play(1.1, { "space", "mouse left" })
    play(0.3, { "space", "mouse left" })
    local figures = play(12, { "f5", "a", "mouse left" }) -- a gate bursts meanwhile
    contains(game.text, "Saved.")
    local expected = snapshot()
    assert(figures.KILLS > 20)
    start(500)
    play(12, { "f9", "a", "mouse left" })
    contains(game.text, "Resumed.")
    same(snapshot(), expected, 0)
end)

case("a damaged save is refused, and the game goes on", function()
    local whole, zombies = check.read(save_file), game.crowds[1]
    for _, bytes in ipairs { "", whole:sub(1, 999), whole:sub(1, -2), whole:sub(1, 4) .. "?" .. whole:sub(6) } do
        check.write(save_file, bytes)
        play(0, { "f9" })
        assert(game.crowds[1] == zombies and game.text:find "\n.*\n." and not game.text:find "Resumed")
    end
end)

case("a player who runs to the edge of the map sees the dawn burn the horde", function()
    start(50)
    play(2)
    play(112, { "w" }, 0.1)
    aim = { 0, -400 }
    play(2, { "w", "space" }, 0.1)
    assert(select(3, hero_position()) < -299)
    play(0, { "r" })
    play(2)
    play(25, { "w" }, 0.1)
    play(25, { "w", "d" }, 0.1)
    same(play(100, { "d" }, 0.1).STANDING, 0)
    contains(game.text, "Dawn!")
end)

os.remove(save_file)
game.quit()
