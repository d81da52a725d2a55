-- Hold a village until dawn against 100,000 zombies, or as many as the machine can draw. The script touches a zombie
-- only when it rises, strikes or dies. In between, Horde steers, animates and dissolves it.
--
--     horde run examples/zombies.lua [COUNT]
local horde, steer, game = require "horde", require "horde.steer", require "horde.game"
local random, sin, cos, atan, sqrt, pi = math.random, math.sin, math.cos, math.atan, math.sqrt, math.pi
local min, max, append = math.min, math.max, table.insert

local COUNT = math.tointeger(tonumber(... or 100000))
assert(COUNT and COUNT > 0, "COUNT is a number of zombies")
local SAVE_FILE, DAWN, GATE_WAIT = "zombies.save", 120, 28
local EDGE, SAMPLES, VILLAGE, GATE = 300, 151, 26, 5 -- the map, the village and a gate are twice this wide
local RUN_SPEED, REACH, FIRE_RATE, PIERCE, BLAST, GRAVITY = 6, 1.6, 15, 3, 7, 25
local ALIVE, DEAD, DISSOLVING, BARREL, CRATE, GRENADE, TRACER = 1, 2, 4, 8, 16, 32, 64 -- layers
local LIVING, BARRELS, CRATES, MESHES = { layers = ALIVE }, { layers = BARREL }, { layers = CRATE }, { sprites = false }

local function bake(name) return horde.bake { recipe = ("%s/../assets/%s.json"):format(game.folder, name) } end
local assets = { bake "zombie-varied", bake "survivor", bake "props" }
local zombies, heroes, things, world, goal -- with `state`, these are all that a save holds
local state                                -- numbers only
local events, found, notice, frame_time = {}, {}, "", 1 / 60

local function set(vector, x, y, z) vector[1], vector[2], vector[3] = x, y, z end
local function between(low, high) return low + (high - low) * random() end
local function clamp(value, low, high) return min(max(value, low), high) end
local function any(list) return list[random(#list)] end
local function hypot(x, z) return sqrt(x * x + z * z) end
local function polar(angle, distance) return distance * sin(angle), distance * cos(angle) end
local function axis(less, more) return (game.down(more) and 1 or 0) - (game.down(less) and 1 or 0) end
local function ground(x, z) return (world:get_ground(x, z)) end

---- The level ----
local terrain = { min = { -EDGE, -EDGE }, max = { EDGE, EDGE }, columns = SAMPLES, rows = SAMPLES, heights = {} }
local walls, doors, outfits, scenery = {}, {}, {}, horde.crowd(assets[3], MESHES)

-- On the village's north, east, west or south side: its span along that side, and half its thickness.
local function wall(side, from, to, half, height, color)
    local way = (side == 1 or side == 3) and -1 or 1
    local near, far = way * VILLAGE - half, way * VILLAGE + half
    local box = side % 3 == 1 and { -way * from, near, -way * to, far } or { near, way * from, far, way * to }
    return { box = box, height = height, color = color }
end

local seed = random(1 << 30)
math.randomseed(1) -- the level is always the same, so a save need not hold it
for i = 0, SAMPLES * SAMPLES - 1 do
    local x, z = (i % SAMPLES / (SAMPLES - 1) * 2 - 1) * EDGE, (i // SAMPLES / (SAMPLES - 1) * 2 - 1) * EDGE
    local out, hills = max(hypot(x, z) - 34, 0), 9 + 8 * sin(x / 33 + 1) * cos(z / 29) + 3 * sin(x / 17 + z / 13)
    terrain.heights[i + 1] = hills * out * out / (out * out + 900) + 0.07 * out + 0.4 * sin(x / 9) * sin(z / 7)
end
for side = 1, 4 do
    doors[side] = wall(side, -GATE, GATE, 0.3, 3.2, { 0.2, 0.09, 0.03 })
    append(walls, wall(side, VILLAGE - 2, VILLAGE + 2, 2, 5.5))
    for way = -1, 1, 2 do
        append(walls, wall(side, way * GATE, way * VILLAGE, 0.7, 2.2))
        append(walls, wall(side, way * GATE, way * (GATE + 3), 1.5, 4.6))
        for at = GATE + 4, VILLAGE - 4, 2 do append(walls, wall(side, way * at, way * (at + 1), 0.68, 2.9)) end
    end
end
-- A prop is a piece, where it stands, and half the width and depth of its block.
local props = { { "house", 15, -13, 3.5, 2.5 }, { "house", 15, 12, 3.5, 2.5 }, { "house", -15, 12, 3.5, 2.5 } }
for i = 0, 11 do append(props, { "grave", -21 + i % 4 * 3 + random(), -19 + i // 4 * 3.5 }) end
for _ = 1, 700 do
    local x, z = polar(between(0, 2 * pi), between(44, EDGE - 5))
    if sin(x / 23) * sin(z / 19 + 2) > 0 then append(props, { "tree", x, z, 0.3, 0.3 }) end
end

local CLOTH = { { 0.8, 0.8, 0.7 }, { 0.6, 0.1, 0.08 }, { 0.12, 0.22, 0.5 }, { 0.2, 0.3, 0.15 }, { 0.6, 0.45, 0.1 },
    { 0.12, 0.12, 0.14 }, { 0.4, 0.25, 0.14 }, { 0.35, 0.45, 0.55 }, { 0.3, 0.12, 0.25 } }
local HAIR = { { 0.1, 0.08, 0.08 }, { 0.6, 0.25, 0.1 }, { 1, 0.8, 0.3 }, { 1, 1, 1 } }
local CHANCES = { tie = 0.3, hat = 0.12, hair = 0.45, backpack = 0.12, skirt = 0.25, cleaver = 0.15 }
for i = 1, 300 do -- a zombie's user value is how fast it hunts
    local worn, feral = {}, i % 25 == 0
    for _, piece in ipairs(assets[1]:get_info().pieces) do if random() < CHANCES[piece] then append(worn, piece) end end
    outfits[i] = { clip = "rise", layers = ALIVE, pieces = worn, scale = between(0.88, 1.12), speed = between(0.9, 1.4),
        dyes = { any(CLOTH), any(CLOTH), any(CLOTH), any(HAIR) }, user = between(1.3, 2.1) * (feral and 2.2 or 1),
        variant = feral and "feral" or any { "pale", "default", "default" } }
end
math.randomseed(seed)

local function show_level()
    terrain.walls = table.move(doors, state.gates + 1, #doors, #walls + 1, { table.unpack(walls) })
    game.set_terrain(terrain)
    game.crowds, game.scenery = { zombies, heroes, things }, { scenery }
end

local function place(crowd, piece, layers, x, z, size)
    return crowd:spawn { pieces = piece, layers = layers, x = x, y = ground(x, z), z = z, scale = size }
end

local function adopt(...)
    for _, old in ipairs { world, zombies, heroes, things } do old:close() end -- the collector cannot see their size
    world, zombies, heroes, things = ...
end

local function restart()
    adopt(steer.world { min = terrain.min, max = terrain.max }, horde.crowd(assets[1]),
        horde.crowd(assets[2], MESHES), horde.crowd(assets[3], MESHES))
    state = { x = 0, y = 0, z = -8, health = 100, grenades = 3, kills = 0, standing = 0, limit = min(COUNT, 1500),
        gates = 0, seed = 0, time = 0, reload = 0, hurt = 0, shake = 0, zoom = 17, next_crate = 10 }
    world:set_heights(terrain.heights, SAMPLES, SAMPLES)
    for _, each in ipairs(walls) do world:block(table.unpack(each.box)) end
    for side, door in ipairs(doors) do state["door" .. side] = world:block(table.unpack(door.box)) end
    scenery:remove_many(scenery:list())
    for i, prop in ipairs(props) do
        local piece, x, z, width, depth = table.unpack(prop)
        place(scenery, piece, 1, x, z, piece == "tree" and 0.8 + i % 7 / 8 or 1)
        if width then world:block(x - width, z - depth, x + width, z + depth) end
    end
    goal = world:goal(state.x, state.z, { radius = 0.9 })
    state.goal, state.hero = goal:get_id(), heroes:spawn { scale = 1.1, z = state.z }
    show_level()
end

---- Saves ----
local function save()
    state.seed = math.randomseed(random(1 << 30)) -- so that chance, too, goes on from a save as it does from here
    local parts = { string.pack("<s4s4", zombies:save(heroes, things), world:save(game.crowds)) }
    for key, value in pairs(state) do parts[#parts + 1] = string.pack("<zn", key, value) end
    local file = assert(io.open(SAVE_FILE .. ".new", "wb")) -- the old save stays until this one is whole
    assert(assert(file:write(table.concat(parts))):close())
    assert(os.rename(SAVE_FILE .. ".new", SAVE_FILE))
    return "Saved."
end

local function resume()
    local file <close> = assert(io.open(SAVE_FILE, "rb"))
    local bytes, saved = assert(file:read "a"), {}
    local crowd_bytes, world_bytes, at = string.unpack("<s4s4", bytes)
    while at <= #bytes do
        local key, value, after = string.unpack("<zn", bytes, at)
        saved[key], at = math.tointeger(value) or value, after
    end
    for key in pairs(state) do assert(saved[key], "the save is cut short") end
    local crowds = { horde.restore(assets, crowd_bytes, { {}, MESHES, MESHES }) }
    adopt(steer.restore(world_bytes, crowds), table.unpack(crowds))
    state, goal = saved, world:get_goal(saved.goal)
    math.randomseed(state.seed)
    show_level()
    return "Resumed."
end

---- Killing ----
game.shading = { -- An instance's custom floats are when it starts to dissolve, how long that takes, and 1 for a fire.
    uniforms = {}, discard_layers = DISSOLVING,
    discard_source = [[
        uniform float now;
        float unburnt(horde_surface surface) {
            vec3 p = (surface.position + HORDE_ORIGIN) * mix(11.0, 1.6, surface.custom.z);
            float noise = 0.5 + dot(sin(p + 1.7 * sin(p.yzx)), vec3(1.0 / 6.0));
            return surface.custom.y == 0.0 ? 1.0 : noise - (now - surface.custom.x) / surface.custom.y;
        }
        bool horde_discard(horde_surface surface) { return unburnt(surface) < 0.0; }
    ]],
    shade_source = [[
        vec4 horde_shade(horde_surface surface) {
            float left = unburnt(surface);
            vec3 color = mix(vec3(1.0, 0.25, 0.0), horde_light(surface), smoothstep(0.02, 0.08, left));
            vec3 fire = vec3(0.06, 0.02, 0.02) + vec3(6.0, 4.0, 2.0) * pow(vec3(max(left, 0.0)), vec3(1.2, 2.2, 4.0));
            return horde_output(mix(color, fire, surface.custom.z));
        }
    ]],
}

local CORPSE, CHARRED = { speed = 0, radius = 0.1, gait = false }, { 0.1, 0.08, 0.06 }

local function fall(crowd, id, clip)
    crowd:stop_mask(id, 0.1)
    crowd:play(id, clip, { fade = 0.08, speed = between(0.7, 1.4) })
end

local function kill(id, clip, from_x, from_z)
    local x, _, z = zombies:get(id, "position")
    zombies:set(id, "yaw", atan(from_x - x, from_z - z))
    zombies:set(id, "layers", DEAD)
    fall(zombies, id, clip)
    world:add(zombies, id, CORPSE) -- it stays an agent until it lands, so that it can be thrown
    state.kills, state.standing = state.kills + 1, state.standing - 1
end

local function burn(ids, clips, x, z)
    for _, id in ipairs(ids) do kill(id, any(clips), x, z) end
    zombies:set_many(ids, "variant", "burnt")
    zombies:set_many(ids, "dyes", { CHARRED, CHARRED, CHARRED, CHARRED })
end

local function ignite(barrel) -- it becomes a grenade with a short fuse; a thing's user value is when it ends
    things:set(barrel, "layers", GRENADE)
    things:set_user(barrel, state.time + between(0.05, 0.3))
end

local function explode(x, z)
    local y = ground(x, z)
    burn(zombies:within(x, y, z, BLAST, found, LIVING), { "thrown", "thrown", "die" }, x, z)
    world:explode(x, z, BLAST * 1.7, 42)
    for _, barrel in ipairs(things:within(x, y, z, BLAST, found, BARRELS)) do ignite(barrel) end
    for _ = 1, 7 do
        things:spawn { pieces = "ball", layers = DISSOLVING, x = x, y = y + 0.5, z = z, user = state.time + 0.7,
            velocity = { between(-5, 5), between(1, 7), between(-5, 5) }, custom = { state.time - 0.05, 0.75, 1, 0 } }
    end
    state.shake = 1
end

local function fire(x, y, z, yaw)
    local dx, dz = sin(yaw), cos(yaw)
    local slope = (ground(x + 15 * dx, z + 15 * dz) - ground(x, z) - 0.3) / 15
    local range = game.pick_terrain(x, y, z, dx, slope, dz, 60) or 60
    range = select(2, scenery:pick(x, y, z, dx, slope, dz, range)) or range
    local barrel = things:pick(x, y - 0.6, z, dx, slope, dz, range, BARRELS)
    if barrel then ignite(barrel) end
    for pierced = 1, PIERCE do
        local id, distance = zombies:pick(x, y, z, dx, slope, dz, range, LIVING)
        if not id then break end
        kill(id, "die", x, z)
        world:push(zombies, id, 6 * dx, 6 * dz)
        if pierced == PIERCE then range = distance end
    end
    local s, c, pitch = sin(yaw / 2), cos(yaw / 2), -atan(slope) / 2
    things:spawn { pieces = "tracer", layers = TRACER, x = x, y = y, z = z, user = state.time + 0.05,
        rotation = { c * sin(pitch), s * cos(pitch), -s * sin(pitch), c * cos(pitch) }, scale = { 1, 1, range } }
    state.reload = 1 / FIRE_RATE
end

local function move_things(dt)
    for _, id in ipairs(things:list()) do
        local ends, layers = things:get_user(id), things:get(id, "layers")
        if ends and ends <= state.time then
            local x, _, z = things:get(id, "position")
            things:remove(id)
            if layers == GRENADE then explode(x, z) end
        elseif layers == GRENADE then
            local dx, dy, dz = things:get(id, "velocity")
            things:set(id, "velocity", dx, dy - GRAVITY * dt, dz)
        elseif layers == DISSOLVING then
            things:set(id, "scale", 3.2 - 7 * (ends - state.time) ^ 3)
        end
    end
end

---- The horde ----
local function handle(event)
    local id = event.id
    if event.marker == "hit" then
        local x, _, z = zombies:get(id, "position")
        if state.health > 0 and state.hurt < 0.3 and hypot(x - state.x, z - state.z) < REACH + 0.4 then
            state.health, state.hurt = max(state.health - 5, 0), 1
            if state.health == 0 then fall(heroes, state.hero, "die") end
        end
    elseif event.marker == "landed" then
        world:lay(zombies, id, 1.8)
    elseif event.clip == "rise" then
        world:add(zombies, id, { goal = goal, speed = event.user })
    elseif event.clip == "rot" then
        zombies:remove(id)
    elseif not event.masked then -- it has finished falling
        zombies:play(id, "rot", { speed = 1 })
        zombies:set(id, "layers", DISSOLVING)
        zombies:set(id, "custom", state.time, 2, 0, 0)
    end
end

local function raise(x, z)
    local zombie = outfits[random(#outfits)]
    zombie.x, zombie.y, zombie.z, zombie.yaw = x, ground(x, z), z, atan(state.x - x, state.z - z)
    zombies:spawn(zombie)
    state.standing = state.standing + 1
end

-- The horde grows while frames are quick, and loses its outermost while they are slow.
local function muster(dt)
    frame_time = frame_time + (dt - frame_time) * 0.1
    local growth = frame_time < 1 / 50 and 0.6 or frame_time > 1 / 30 and -0.3 or 0
    state.limit = min(max(state.limit * (1 + growth * dt), 300), COUNT)
    if random() < 1.5 * dt then raise(between(-21, -11), between(-19, -11)) end -- in the graveyard
    for _ = 1, clamp(math.floor(state.limit) - state.standing, 0, 600) do
        raise(polar(between(0, 2 * pi), 40 + min(10 + 0.6 * sqrt(state.limit), 250) * random() ^ 0.7))
    end
    for _ = 1, clamp(state.standing - math.ceil(state.limit), 0, 100) do
        zombies:remove((zombies:nearest(EDGE * sin(state.standing), 0, EDGE * cos(state.standing), nil, LIVING)))
        state.standing = state.standing - 1
    end
end

local function follow_timetable()
    if state.gates < #doors and state.time >= 1.5 + state.gates * GATE_WAIT then -- the next gate bursts
        state.gates = state.gates + 1
        local box = doors[state.gates].box
        local x, z = (box[1] + box[3]) / 2, (box[2] + box[4]) / 2
        world:remove_block(state["door" .. state.gates])
        explode(x, z)
        for _ = 1, 4 do place(things, "barrel", BARREL, 0.7 * x + between(-6, 6), 0.7 * z + between(-6, 6)) end
        show_level()
    end
    if state.time >= state.next_crate then
        things:set(place(things, "crate", CRATE, between(-9, 9), between(-20, 20)), "turn_rate", 2)
        state.next_crate = state.time + 15
    end
end

---- The player ----
local BODY, STEP = { speed = 0, radius = 0.45, gait = false }, { fade = 0.15, speed = 1 }
local SHOOT, ONCE = { mask = "upper", fade = 0.05 }, { mask = "upper", fade = 0.08, mode = "release", next_fade = 0.2 }

-- The legs go where the keys say, backwards if need be, and the mask's aim turns the rest to the mouse.
local function run(dt, aim, speed)
    local right, back, hero = axis("a", "d"), axis("w", "s"), state.hero
    local moving = right ~= 0 or back ~= 0
    local heading = moving and atan(right, back) or aim
    local way, stride = cos(heading - aim) < -0.2 and -1 or 1, moving and speed * dt or 0
    local yaw, dx, dz = way > 0 and heading or heading + pi, polar(heading, stride)
    heroes:set(hero, "place", clamp(state.x + dx, -EDGE, EDGE), 0, clamp(state.z + dz, -EDGE, EDGE), yaw)
    world:add(heroes, hero, BODY) -- puts it on the ground, out of the walls, and in the zombies' way
    state.x, state.y, state.z = heroes:get(hero, "position")
    goal:move(state.x, state.z)
    local clip = moving and "run" or "idle"
    if heroes:clip(hero) ~= clip then heroes:play(hero, clip, STEP) end
    heroes:set(hero, "speed", moving and way * speed / 5.5 or 1)
    heroes:set(hero, "aim", atan(sin(aim - yaw), cos(aim - yaw)), 0)
end

local function control(dt)
    local x, y, z, dx, dy, dz = game.ray()
    local along = game.pick_terrain(x, y - 1.2, z, dx, dy, dz) or EDGE -- to where the mouse points, at chest height
    dx, dz = x + dx * along - state.x, z + dz * along - state.z
    local aim, hero = atan(dx, dz), state.hero
    local near = zombies:within(state.x, ground(state.x, state.z), state.z, REACH, found, LIVING)
    for _, id in ipairs(near) do
        if not zombies:get_mask(id) and world:has(zombies, id) then zombies:play(id, "attack", ONCE) end
    end
    run(dt, aim, RUN_SPEED / (1 + 0.25 * #near))

    local upper, firing = heroes:get_mask(hero), game.down "mouse left"
    x, y, z = state.x - 0.12 * cos(aim), state.y + 1.4, state.z + 0.12 * sin(aim)
    if (game.pressed "mouse right" or game.pressed "space") and state.grenades >= 1 then
        local pace = min(28 / hypot(dx, dz), 1) / 0.9
        local rise = (ground(x + 0.9 * pace * dx, z + 0.9 * pace * dz) - y) / 0.9 + GRAVITY * 0.45
        things:spawn { pieces = "ball", layers = GRENADE, x = x, y = y, z = z, scale = 0.16, user = state.time + 0.9,
            velocity = { pace * dx, rise, pace * dz } }
        heroes:play(hero, "throw", ONCE)
        state.grenades = state.grenades - 1
    elseif firing and not (upper and (upper.clip == "throw" or upper.mask_weight > 0)) then
        heroes:play(hero, "shoot", SHOOT)
    elseif not firing and upper and upper.clip == "shoot" and state.reload < -0.3 then
        heroes:stop_mask(hero, 0.2)
    end
    if firing and state.reload <= 0 then fire(x, y, z, aim + between(-0.05, 0.05)) end

    for _, crate in ipairs(things:within(state.x, state.y, state.z, 1.5, found, CRATES)) do
        things:remove(crate)
        state.health, state.grenades = min(state.health + 30, 100), state.grenades + 2
    end
end

local function show()
    local x, z, zoom, light = state.x, state.z, state.zoom, game.light
    local y, shake = ground(x, z), 0.25 * (state.shake + state.hurt) * sin(70 * state.time)
    set(game.camera.eye, x + shake, max(y + 3 + 0.42 * zoom, ground(x, z + zoom) + 6) + shake, z + zoom)
    set(game.camera.target, x, y, z - 0.25 * zoom)
    local dawn = clamp((state.time - DAWN + 15) / 15, 0, 1)
    local warm = max(1 - state.time / 70, dawn)
    set(light.direction, dawn * 1.2 - 0.7, 0.5 - 0.1 * warm, 0.35)
    set(light.sun, 0.4 + 2.1 * warm + 2 * state.shake, 0.7 + 0.7 * warm + state.shake, 1.4 - 0.8 * warm)
    set(light.fog, 0.03 + 0.55 * warm + 0.4 * state.hurt, 0.05 + 0.18 * warm, 0.11 - 0.02 * warm)
    game.shadow_reach, game.shading.uniforms.now = 40 + 1.5 * zoom, state.time
    local advice = state.health == 0 and "They got you. R tries again."
        or state.time >= DAWN and "Dawn! You held the village. R plays again."
        or "WASD runs, left button fires, right throws, the wheel zooms. F5 saves, F9 resumes."
    game.text = ("HEALTH %d   GRENADES %d   KILLS %d   STANDING %d   DAWN %d\n%s\n%s"):format(
        state.health, state.grenades // 1, state.kills, state.standing, max(DAWN - state.time, 0) // 1, advice, notice)
end

function game.update(dt)
    if game.pressed "mouse left" then notice = "" end
    if game.pressed "r" then restart() end
    if game.pressed "f5" then notice = select(2, pcall(save)) end -- a failure shows its reason, and changes nothing
    if game.pressed "f9" then notice = select(2, pcall(resume)) end
    state.time, state.reload, state.grenades = state.time + dt, state.reload - dt, min(state.grenades + dt / 4, 5)
    state.hurt, state.shake = state.hurt * 0.02 ^ dt, state.shake * 0.002 ^ dt
    state.zoom = clamp(state.zoom * 0.87 ^ game.wheel(), 7, 160)

    world:step(dt)
    for _, crowd in ipairs(game.crowds) do crowd:advance(dt) end
    for _, event in ipairs(zombies:poll(events)) do handle(event) end
    move_things(dt)
    if state.time < DAWN then
        muster(dt)
        follow_timetable()
    elseif state.health > 0 then -- the sunlight spreads out from the player
        burn(zombies:within(state.x, 0, state.z, 25 * (state.time - DAWN), found, LIVING), { "die" }, state.x, state.z)
    end
    if state.health > 0 then control(dt) end
    show()
end

game.ground, game.camera.field_of_view = { 0.085, 0.1, 0.055 }, 55
game.light = { direction = {}, sun = {}, fog = {}, sky = { 0.2, 0.25, 0.45 }, fog_density = 0.003 }
restart()
show()
