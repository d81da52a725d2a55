-- Sprites that are made in steps, saved and loaded.
local check, horde = require "check", require "horde"
local case, same, raises = check.case, check.same, check.raises
local COARSE = { max_resolution = 16, directions = 4, frames_per_second = 2 }

local function new() return horde.open(host.puppet()) end

-- Returns a function that counts the sprites in a view of one distant instance.
local function far_crowd(asset)
    local crowd = horde.crowd(asset)
    local view, camera = horde.view(crowd), check.front_camera()
    camera.height = 4
    crowd:spawn()
    return function() return select(2, view:cull(camera)) end
end

local made = new()
made:make_sprites(COARSE)
local saved = made:save_sprites()

case("steps make the same sprites, and a crowd does not wait for them", function()
    local asset = new()
    local sprites, progress, steps = far_crowd(asset), asset:step_sprites(0, COARSE), 1
    while progress < 1 do
        same(sprites(), 0)
        local before = progress
        progress, steps = asset:step_sprites(0.1), steps + 1
        assert(progress >= before)
    end
    assert(steps > 3 and asset:save_sprites() == saved)
    same({ sprites(), asset:step_sprites(1) }, { 1, 1 })
end)

case("steps can be finished at once, or given up", function()
    local hurried, abandoned = new(), new()
    hurried:step_sprites(0, COARSE)
    hurried:make_sprites()
    assert(hurried:save_sprites() == saved)
    abandoned:step_sprites(1)
    abandoned:close()
end)

case("saved sprites are loaded from a string or a file", function()
    local opened, loaded, path = new(), new(), os.tmpname()
    check.write(path, saved)
    opened:open_sprites(saved)
    loaded:load_sprites(path)
    os.remove(path)
    for _, asset in ipairs { opened, loaded } do
        same({ asset:get_info().sprites, far_crowd(asset)() }, { made:get_info().sprites, 1 }, 0)
    end
end)

local other = horde.open(host.puppet(2))
raises("has its sprites already", made.open_sprites, made, saved)
raises("has no sprites yet", other.save_sprites, other)
raises("asset", other.open_sprites, other, saved)
raises("missing.sprites", other.load_sprites, other, "missing.sprites")
raises("milliseconds: 0 or more expected", other.step_sprites, other, -1)
assert(other:get_info().sprites == nil)
