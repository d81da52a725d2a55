-- Thousands of zombies, and no Lua work for each of them in a frame: a zombie is touched only when one of its feet
-- lands, a clip ends, or it is shot. Between those moments Horde walks, fades and holds it.
--
--     horde run examples/zombies.lua [COUNT]
local horde = require "horde"
local game = require "horde.game"

local COUNT = assert(tonumber(... or 4000), "COUNT is a number of zombies")
local PLAYER_SPEED, REACH, FIRE_RATE, PIERCE, GRENADE_WAIT, BLAST = 6, 1.7, 18, 3, 3, 7
local GROUND_SPEED = { walk = 1, run = 2.5 }
local FADE, QUICK, LOOP = { fade = 0.3 }, { fade = 0.08 }, { fade = 0.15, in_step = true }
local random, sin, cos, atan, sqrt = math.random, math.sin, math.cos, math.atan, math.sqrt

local asset = horde.bake { recipe = game.folder .. "/../assets/zombie.json" }
local zombies, props = horde.crowd(asset), horde.crowd(asset, { sprites = false })
local hero = props:spawn { scale = 1.15, tint = { 0.6, 2.5, 9 }, clip = "idle" }
local tracer = props:spawn { scale = 0, tint = { 15, 9, 1 }, clip = "idle", speed = 0 } -- a zombie, drawn out very thin
local player, events, found = {}, {}, {}

game.crowds = { zombies, props }
game.ground = { 0.075, 0.085, 0.06 }
game.light = { direction = { -0.7, 0.42, -0.35 }, sun = {}, sky = { 0.3, 0.36, 0.56 }, fog = {}, fog_density = 0.011 }

local function set(vector, x, y, z) vector[1], vector[2], vector[3] = x, y, z end
local function alive(id) return zombies:clip(id) ~= "die" end

local function restart()
    zombies:remove_many(zombies:list())
    player = { x = 0, z = 0, health = 100, kills = 0, risen = 0 }
    player.time, player.reload, player.grenade, player.hurt, player.flash = 0, 0, 0, 0, 0
    props:play(hero, "idle", FADE)
end

local function raise_zombie()
    local angle, distance = random() * 2 * math.pi, 13 + 60 * random() ^ 0.7
    zombies:spawn {
        clip = "rise", x = player.x + distance * sin(angle), z = player.z + distance * cos(angle),
        yaw = angle + math.pi, scale = 0.9 + 0.25 * random(), speed = 0.8 + 0.4 * random(),
        tint = { 0.7 + 0.6 * random(), 0.8 + 0.4 * random(), 0.7 + 0.6 * random() },
        user = random() < 0.08 and "run" or "walk",
    }
    player.risen = player.risen + 1
end

local function offset_to_player(id)
    local x, _, z = zombies:get(id, "position")
    local dx, dz = player.x - x, player.z - z
    return sqrt(dx * dx + dz * dz), atan(dx, dz), x, z
end

-- All of a zombie's mind: attack if close, or else head for the player, round whoever is in the way.
local function think(id, gait)
    local distance, yaw, x, z = offset_to_player(id)
    local speed = 0
    if distance < REACH then
        zombies:play(id, "attack", FADE)
    else
        if zombies:clip(id) ~= gait then zombies:play(id, gait, FADE) end
        speed = GROUND_SPEED[gait] * zombies:get(id, "speed")
        if zombies:nearest(x + 0.9 * sin(yaw), 0, z + 0.9 * cos(yaw), 0.6, alive) then
            yaw, speed = yaw + (id % 2 - 0.5) * 1.6, speed * 0.4
        end
    end
    zombies:set(id, "yaw", yaw)
    zombies:set(id, "velocity", speed * sin(yaw), 0, speed * cos(yaw))
end

local function handle(event)
    if not zombies:has(event.id) or zombies:clip(event.id) ~= event.clip then return end -- it has moved on since
    if event.clip == "die" then
        zombies:set(event.id, "velocity", 0, 0, 0)
    elseif event.marker ~= "hit" then
        think(event.id, event.user)
    elseif player.health > 0 and player.hurt < 0.4 and offset_to_player(event.id) < REACH + 0.4 then
        player.health, player.hurt = math.max(player.health - 5, 0), 1
        if player.health == 0 then props:play(hero, "die", QUICK) end
    end
end

local function kill(id, from_x, from_z, push)
    local x, _, z = zombies:get(id, "position")
    local yaw = atan(from_x - x, from_z - z)
    zombies:play(id, "die", QUICK) -- it plays once and holds, so the corpse needs no more calls
    zombies:set(id, "yaw", yaw)
    zombies:set(id, "velocity", -push * sin(yaw), 0, -push * cos(yaw))
    zombies:set(id, "tint", 0.9, 0.25, 0.2)
    player.kills = player.kills + 1
end

local function fire(aim)
    local yaw = aim + 0.16 * (random() - 0.5)
    local id, distance
    for _ = 1, PIERCE do
        id, distance = zombies:pick(player.x, 1.15, player.z, sin(yaw), 0, cos(yaw), 50, alive)
        if id then kill(id, player.x, player.z, 2) end
    end
    local lean = sqrt(0.5) -- a quarter turn forwards, and then the yaw
    local s, c = lean * sin(yaw / 2), lean * cos(yaw / 2)
    props:set(tracer, "transform", player.x, 1.15, player.z, c, s, -s, c, 0.3, (distance or 50) / 1.7, 0.2)
    player.reload, player.flash = 1 / FIRE_RATE, math.max(player.flash, 0.12)
end

local function throw_grenade(x, z)
    for _, id in ipairs(zombies:within(x, 0, z, BLAST, found, alive)) do kill(id, x, z, 3 + 5 * random()) end
    player.grenade, player.flash = GRENADE_WAIT, 1.5
end

local function axis(less, more) return (game.down(more) and 1 or 0) - (game.down(less) and 1 or 0) end

local function control(dt)
    local right, back = axis("a", "d"), axis("w", "s")
    local moving = right ~= 0 or back ~= 0
    local stride = moving and PLAYER_SPEED * dt / sqrt(right * right + back * back) or 0
    player.x, player.z = player.x + right * stride, player.z + back * stride
    local clip = moving and "run" or "idle"
    if props:clip(hero) ~= clip then props:play(hero, clip, LOOP) end

    local x, y, z, dx, dy, dz = game.ray()
    local along = (y - 1) / math.max(-dy, 0.01) -- to where the mouse points, at chest height
    x, z = x + dx * along, z + dz * along
    local aim = atan(x - player.x, z - player.z)
    props:set(hero, "position", player.x, 0, player.z)
    props:set(hero, "yaw", aim)
    if game.down("mouse left") and player.reload <= 0 then fire(aim) end
    if (game.pressed("mouse right") or game.pressed("space")) and player.grenade <= 0 then throw_grenade(x, z) end
end

local function show()
    local shake, flash = 0.25 * (player.flash + player.hurt) * (random() - 0.5), player.flash
    set(game.camera.eye, player.x + shake, 10.5 + shake, player.z + 15)
    set(game.camera.target, player.x, 0, player.z - 5)
    set(game.light.sun, 2.1 + 3 * flash, 1.2 + 2 * flash, 0.6 + flash)
    set(game.light.fog, 0.13 + 0.35 * player.hurt + 0.3 * flash, 0.09 + 0.15 * flash, 0.15)
    local advice = player.health == 0 and "They got you. R to try again."
        or player.kills == COUNT and "All of them! R to play again."
        or "WASD moves, the mouse aims, left button fires" .. (player.grenade <= 0 and ", right throws a grenade" or "")
    game.text = ("HEALTH %d   KILLS %d   STANDING %d\n%s"):format(
        player.health, player.kills, player.risen - player.kills, advice)
end

function game.update(dt)
    if game.pressed("r") then restart() end
    player.time, player.reload, player.grenade = player.time + dt, player.reload - dt, player.grenade - dt
    player.hurt, player.flash = player.hurt * 0.01 ^ dt, player.flash * 0.0005 ^ dt
    while player.risen < math.min(COUNT, COUNT * player.time / 8) do raise_zombie() end

    zombies:advance(dt)
    props:advance(dt)
    for _, event in ipairs(zombies:poll(events)) do handle(event) end
    if player.reload < 0 or player.health == 0 then props:set(tracer, "scale", 0) end
    if player.health > 0 then control(dt) end
    show()
end

zombies:add_marker("die", 0.6, "landed") -- where it stops sliding
props:set_clip_speed("run", 1.8)
restart()
show()
