-- A second clip above a joint.
local check, horde = require "check", require "horde"
local case, same, raises = check.case, check.same, check.raises
local asset = horde.open(host.puppet(0, 0, 2))

local function walker()
    local crowd = horde.crowd(asset)
    return crowd, crowd:spawn { clip = "walk", user = "me" }
end

same(asset:get_info().masks, { "upper", "top" })

case("a masked clip plays over the other, with its own fade and events", function()
    local crowd, id = walker()
    assert(crowd:get_mask(id) == nil)
    crowd:play(id, "attack", { mask = "upper", fade = 0.2, mode = "release", next_fade = 0.1 })
    crowd:advance(0.1)
    local instance = crowd:get_instance(id)
    same({ instance.clip, instance.mask, instance.mask_weight }, { "walk", "upper", 0.5 }, 0.01)
    local masked = crowd:get_mask(id)
    same({ masked.clip, masked.mode, masked.time, masked.mask }, { "attack", "release", 0.1, "upper" })
    crowd:advance(0.3)
    same(crowd:socket(id, "tip")[15], 1, 0.01) -- the attack's lean, and not the walk's
    crowd:advance(0.6)
    local events = {}
    for _, event in ipairs(crowd:poll()) do events[event.marker or event.kind] = event end
    same(events.hit, { id = id, kind = "marker", marker = "hit", clip = "attack", user = "me", masked = true })
    same({ events.ended.clip, events.ended.masked, events.left.masked == nil }, { "attack", true, true })
    crowd:get_instance(id, instance)
    assert(crowd:get_mask(id) == nil and instance.mask == nil and instance.mask_weight == nil)
end)

case("its speed and phase are its own, and a written 0 pauses only it", function()
    local crowd, id = walker()
    crowd:play_many({ id }, "run", { mask = "top", speed = 0, phase = 0.5 })
    crowd:advance(0.1)
    same({ crowd:get(id, "mask_speed"), crowd:get(id, "speed") }, { 0, 1 }, 0)
    same(crowd:get(id, "mask_phase"), 0.5)
    crowd:set(id, "mask_phase", 0.1)
    crowd:set(id, "mask_speed", 2)
    crowd:advance(0.1)
    same(crowd:get_mask(id).time, 0.25)
end)

case("stopping", function()
    local crowd, id = walker()
    local ids = { id, crowd:spawn() }
    crowd:play_many(ids, "run", { mask = "upper" })
    crowd:stop_mask_many(ids, 0.4)
    crowd:advance(0.2)
    same(crowd:get_instance(ids[2]).mask_weight, 0.5, 0.01)
    crowd:stop_mask(id)
    assert(crowd:get_mask(id) == nil and crowd:get_mask(ids[2]))
end)

case("aiming turns what is above the joint", function()
    local crowd, id = walker()
    crowd:play(id, "still")
    crowd:set(id, "aim", 0, -math.pi / 2)
    local tip = crowd:socket(id, "tip")
    same({ tip[14], tip[15], crowd:get(id, "aim") }, { 1, 1, 0, -math.pi / 2 }, 0.01)
end)

local crowd, id = walker()
raises("options.mask: there is no mask 'arm'; the asset has 'body', 'upper', 'top'", crowd.play, crowd, id, "run",
    { mask = "arm" })
raises("the mode 'release' needs a mask", crowd.play, crowd, id, "attack", { mode = "release" })
raises("fade: 0 or more expected", crowd.stop_mask, crowd, id, -1)
