-- Places, turn rates, muted events and saves.
local check, horde = require "check", require "horde"
local case, same, raises = check.case, check.same, check.raises
local asset = horde.open(host.puppet())

case("a place and a turn rate steer without further calls", function()
    local crowd = horde.crowd(asset)
    local ids = crowd:spawn_many({ {}, { velocity = { 0, 0, 1 }, turn_rate = math.pi } })
    crowd:set_many(ids, "place", { 1, 2, 3, 0.5, 0, 0, 0, 0 })
    crowd:advance(0.5)
    same({ crowd:get(ids[1], "place") }, { 1, 2, 3, 0.5 })
    same({ crowd:get(ids[2], "motion") }, { 1 / math.pi, 0, 1 / math.pi, math.pi / 2, 1, 0, 0, math.pi }, 1e-4)
    raises("turn rate takes", crowd.set, crowd, ids[1], "turn_rate", 1e4)
end)

case("events are muted by name and by instance", function()
    local crowd = horde.crowd(asset)
    local loud, quiet = crowd:spawn { clip = "walk" }, crowd:spawn { clip = "walk" }
    crowd:set(quiet, "mute", "markers")
    crowd:mute_marker "left"
    crowd:advance(1)
    same(crowd:poll(), { { id = loud, kind = "marker", marker = "right", clip = "walk" } })
    same(crowd:get_many({ loud, quiet }, "mute"), { "none", "markers" })
    crowd:mute_marker(nil, false)
    crowd:advance(1)
    same(#crowd:poll(), 2)
    raises("no marker named 'lift'", crowd.mute_marker, crowd, "lift")
end)

case("a restored crowd goes on as the saved one does", function()
    local crowd = horde.crowd(asset)
    local ids = crowd:spawn_many({ { user = 0 }, { user = "text" }, { user = 7 } }, { velocity = { 1, 0, 0 } })
    crowd:set_user(ids[3], -2.5)
    crowd:play(ids[1], "attack", { fade = 0.5, next_clip = "run" })
    crowd:advance(0.45)
    local copy = horde.restore(asset, crowd:save())
    assert(copy:get_user(ids[1]) == 0 and copy:get_user(ids[2]) == nil and copy:get_user(ids[3]) == -2.5)
    for _, each in ipairs { crowd, copy } do
        each:advance(0.5)
        each:trim()
    end
    assert(copy:save() == crowd:save() and copy:clip(ids[1]) == "run")
    same(#copy:poll(), #crowd:poll())
end)

case("attached crowds are saved together", function()
    local crowd, props = horde.crowd(asset), horde.crowd(asset)
    local id, prop = crowd:spawn { x = 4 }, props:spawn {}
    crowd:attach(id, "tip", props, prop)
    raises("save the two together", props.save, props)
    raises("options for 2 crowds expected, got 1", horde.restore, { asset, asset }, props:save(crowd), { {} })
    local props_copy, copy = horde.restore({ asset, asset }, props:save(crowd), { {}, { capacity = 9000 } })
    assert(copy:get_info().cpu_bytes > props_copy:get_info().cpu_bytes + 9000 * 32)
    assert(props_copy:get_attachment(prop) == copy)
    copy:close()
    assert(props_copy:get_attachment(prop) == nil)
    same({ props_copy:get(prop, "position") }, { 4, 2, 0 }, 1e-3)
end)

case("a damaged save, or one of another asset, is an error", function()
    local save = horde.crowd(asset):save()
    raises("cut short", horde.restore, asset, save:sub(1, -9))
    raises("not a save", horde.restore, asset, host.puppet())
    raises("another asset", horde.restore, horde.open(host.puppet(0, 0, 2)), save)
    raises("holds 1 crowds", horde.restore, { asset, asset }, save)
    raises("asset[2]", horde.restore, { asset, 5 }, save)
end)
