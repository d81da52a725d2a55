-- A hit flash, a dissolve and a selection outline, all in one crowd. Each zombie's four custom floats say when it was
-- hit, when it died and whether it is selected. The shaders do the rest, so no effect needs a call each frame.
--
--     horde run examples/effects.lua build/zombie.horde
local horde = require "horde"
local game = require "horde.game"

local ALIVE, DYING = 1, 2 -- layers
local NEVER = -1
local asset = horde.load(assert(..., "give the path of zombie.horde"))
local zombies, selected, events, drag = horde.crowd(asset, { sprites = false }), {}, {}, nil
local uniforms = { now = 0, dissolve_seconds = asset:get_clip("die").duration }

game.shading = {
    uniforms = uniforms,
    -- Every pass asks this, so the shadow dissolves too. Only the dying pay for it.
    discard_layers = DYING,
    discard_source = [[
        uniform float now, dissolve_seconds;

        // How far a place is from burning away: below 0, it has.
        float unburnt(horde_surface surface) {
            float died = surface.custom.y;
            vec3 p = (surface.position + HORDE_ORIGIN) * 14.0; // the eye and the sun may have different origins
            float noise = 0.5 + dot(sin(p + 1.7 * sin(p.yzx)), vec3(1.0 / 6.0));
            return died < 0.0 ? 1.0 : noise - (now - died) / dissolve_seconds;
        }

        bool horde_discard(horde_surface surface) { return unburnt(surface) < 0.0; }
    ]],
    shade_source = [[
        vec4 horde_shade(horde_surface surface) {
            float hit = surface.custom.x, selected = surface.custom.z;
            vec3 color = horde_light(surface);
            float facing = dot(surface.normal, normalize(HORDE_EYE - surface.position));
            color = mix(color, vec3(0.0, 0.8, 1.0), selected * (1.0 - smoothstep(0.45, 0.55, facing)));
            color = mix(color, vec3(1.0), hit < 0.0 ? 0.0 : max(1.0 - (now - hit) / 0.25, 0.0));
            color = mix(vec3(1.0, 0.25, 0.0), color, smoothstep(0.02, 0.08, unburnt(surface)));
            return horde_output(color);
        }
    ]],
}

local function set_custom(id, index, value)
    local custom = { zombies:get(id, "custom") }
    custom[index] = value
    zombies:set(id, "custom", custom)
end

local function select_in(x0, y0, x1, y1)
    for _, id in ipairs(selected) do set_custom(id, 3, 0) end
    zombies:in_frustum(game.get_camera(), x0, y0, x1, y1, selected, { layers = ALIVE, touching = true })
    for _, id in ipairs(selected) do set_custom(id, 3, 1) end
end

local function kill_selected()
    zombies:set_many(selected, "custom", { NEVER, uniforms.now, 0, 0 })
    zombies:set_many(selected, "layers", DYING)
    zombies:play_many(selected, "die", { fade = 0.1 })
    selected = {}
end

function game.update(dt)
    uniforms.now = uniforms.now + dt
    zombies:advance(dt)
    for _, event in ipairs(zombies:poll(events)) do
        if event.kind == "ended" then zombies:remove(event.id) end
    end

    if game.down "mouse left" then
        drag = drag or { game.mouse() }
        select_in(drag[1], drag[2], game.mouse())
    else
        drag = nil
    end
    if game.pressed "h" then
        for _, id in ipairs(selected) do set_custom(id, 1, uniforms.now) end
    end
    if game.pressed "k" then kill_selected() end
end

for x = -3, 3 do
    for z = -2, 0 do
        zombies:spawn {
            clip = "idle", x = 1.3 * x, z = 2 * z, phase = math.random(),
            layers = ALIVE, custom = { NEVER, NEVER, 0, 0 },
        }
    end
end
game.crowds = { zombies }
game.camera = { eye = { 0, 3.5, 6.5 }, target = { 0, 0.7, -1 }, field_of_view = 45 }
game.shadow_reach = 15
game.text = "Drag to select. H hits, and K kills."
