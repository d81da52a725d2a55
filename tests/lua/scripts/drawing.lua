-- Drawing, by its pixels, and the lives of GL objects.
local check, horde = require "check", require "horde"
local case, same, camera = check.case, check.same, check.front_camera()
local FRONT_LIGHT = { direction = { 0, 0, 1 }, sun = { 1, 1, 1 } }

local function stage(options, sprites)
    local crowd = check.puppet_crowd { sprites = sprites or false }
    local id, view = crowd:spawn { clip = "still" }, horde.view(crowd)
    view:cull(camera)
    return horde.renderer(crowd, options), view, crowd, id
end

local function top_color(renderer, view, pass)
    host.clear()
    renderer:draw(view, pass or { light = FRONT_LIGHT })
    return { host.pixel(0.5, 0.35) }
end

local function is_red(color) return color[1] > 150 and color[2] < 100 and color[3] < 100 end

host.open_context()

case("colour and depth passes", function()
    local renderer, view, crowd, id = stage { first_texture_unit = 4 }
    assert(is_red(top_color(renderer, view)) and select(3, host.pixel(0.5, 0.7)) > 150)
    same({ host.pixel(0.1, 0.5) }, { 0, 0, 0 })
    assert(renderer:get_stats().triangles > 0)

    crowd:set(id, "position", 0, 0, 1)
    host.clear()
    renderer:draw(view, { depth_only = true })
    local before = { host.pixel(0.5, 0.7) }
    crowd:set(id, "position", 0, 0, 0)
    renderer:draw(view, { light = FRONT_LIGHT })
    same({ host.pixel(0.5, 0.7) }, before)
end)

case("a view follows changes made after its cull", function()
    local renderer, view, crowd, id = stage()
    crowd:remove(id)
    same(top_color(renderer, view), { 0, 0, 0 })
    crowd:set_asset(horde.open(host.puppet(2)))
    crowd:spawn { clip = "still" }
    collectgarbage()
    assert(is_red(top_color(renderer, view)))
end)

case("shadows", function()
    local renderer, view, crowd = stage()
    local sun = { view = horde.look_at({ 5, 1, 5 }, { 0, 1, 0 }), projection = camera.projection, height = 256 }
    local light, sun_view = { direction = { 1, 0, 1 }, sun = { 1, 1, 1 }, shadow_camera = sun }, horde.view(crowd)
    local function redness()
        host.clear(true)
        sun_view:cull(sun)
        renderer:draw(sun_view, { depth_only = true })
        light.shadow_texture = horde.depth_texture()
        return top_color(renderer, view, { light = light })[1]
    end
    assert(redness() > 120)
    crowd:spawn { clip = "still", x = 2, z = 2, scale = 2 }
    assert(redness() < 20)
end)

case("the host's own shading", function()
    local renderer, view = stage { shade_source = [[
        uniform vec3 paint; uniform float gain; uniform mat4 mixer;
        vec4 horde_shade(horde_surface surface) { return mixer * vec4(paint * gain, 1.0); }]] }
    local swap = { 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
    local uniforms = { paint = { 2, 0, 0 }, gain = 0.5, mixer = swap }
    same(top_color(renderer, view, { uniforms = uniforms }), { 0, 255, 0 }, 1)
    check.raises("pass.uniforms.paint: 1 to 4", renderer.draw, renderer, view, { uniforms = { paint = {} } })
end)

case("sprites are made once, on first sight, unless turned off", function()
    local asset = horde.open(host.puppet(0, 1))
    local far = { view = camera.view, projection = horde.orthographic(-99, 99, -99, 99, 1, 20), height = 400 }
    local function cull(options)
        local crowd = horde.crowd(asset, options)
        crowd:spawn()
        return { horde.view(crowd):cull(far) }
    end
    same({ cull { sprites = false }, asset:get_info().sprites }, { { 1, 0 } })
    same({ cull(), cull() }, { { 1, 1 }, { 1, 1 } })
    check.raises("has its sprites already", asset.make_sprites, asset)
    asset = horde.open(host.puppet(0, 1))
    asset:make_sprites { max_resolution = 16, directions = 8 }
    same({ cull(), asset:get_info().sprites.texel_size }, { { 1, 1 }, 2 / 16 })
end)

local function with(base, changes)
    for key, value in pairs(base) do changes[key] = changes[key] or value end
    return changes
end

case("the compute path draws the same, and counts after the draw", function()
    local renderer, view, crowd = stage()
    local expected, compute = top_color(renderer, view), with(camera, { path = "compute" })
    same({ renderer:count(view) }, { 1, 0 })
    crowd:spawn { x = 50 }
    same(select("#", view:cull(compute)), 0)
    check.raises("has not drawn", renderer.count, renderer, view)
    same(top_color(renderer, view), expected, 2)
    same({ renderer:count(view) }, { 1, 0 })
    same(renderer:cull(view, compute), "compute")
    crowd:spawn { clip = "still", x = 1 }
    top_color(renderer, view)
    same({ renderer:count(view) }, { 2, 0 })
end)

case("auto tries both paths through a renderer, and is raster without one", function()
    local renderer, view, crowd = stage()
    local auto, tried = with(camera, { path = "auto" }), {}
    same({ view:cull(auto) }, { 1, 0 })
    for _ = 1, 16 do
        tried[renderer:cull(view, auto)] = true
        crowd:advance(0.01)
        assert(is_red(top_color(renderer, view)))
    end
    same(tried, { raster = true, compute = true })
    assert(renderer:get_stats().trial_passes > 0)
end)

case("occluders cull what is behind them", function()
    local renderer, view = stage()
    local wall_renderer, wall_view, wall, id = stage()
    wall:set(id, "transform", 0, -3, 4, 0, 0, 0, 1, 30, 30, 1)
    local function seen(behind_wall)
        host.clear()
        if behind_wall then wall_renderer:draw(wall_view) end
        renderer:cull(view, with(camera, { path = "compute" }))
        renderer:draw(view, { occluders = horde.depth_texture() })
        return (renderer:count(view))
    end
    same({ seen(false), seen(true) }, { 1, 0 })
end)

case("a light culls casters whose shadows its viewer cannot see", function()
    local renderer, view, crowd = stage()
    local sun = { view = horde.look_at({ 50, 50, 0 }, { 0, 0, 0 }), height = 256, shadow = true,
        projection = horde.orthographic(-50, 50, -50, 50, 1, 200) }
    crowd:spawn { x = -20 }
    crowd:spawn { x = 20, y = 20 } -- its shadow falls on the origin
    same(view:cull(sun), 3)
    sun.viewer = camera
    same(view:cull(sun), 2)
    crowd:spawn { x = 20 } -- its shadow passes through the picture only below the floor
    same(renderer:count(view), 2)
    sun.floor = -30
    same(view:cull(sun), 3)
    sun.viewer = sun
    check.raises("camera.viewer.viewer: a viewer cannot have", view.cull, view, sun)
    check.raises("camera.viewer: a camera needs", view.cull, view, with(camera, { viewer = {} }))
end)

case("misuse", function()
    local renderer, view, crowd = stage()
    check.raises("view: it is of another crowd", renderer.draw, renderer, select(2, stage()))
    check.raises("view: it is of another crowd", renderer.cull, renderer, select(2, stage()), camera)
    check.raises("camera.path: 'gpu' is not one of raster, compute, auto", view.cull, view,
        with(camera, { path = "gpu" }))
    check.raises("view: it has not been culled", renderer.draw, renderer, horde.view(crowd))
    check.raises("pass.light: unknown key 'moon'", renderer.draw, renderer, view, { light = { moon = 1 } })
    check.raises("go together", renderer.draw, renderer, view, { light = { sun = { 1, 1, 1 } } })
    check.raises("go together", renderer.draw, renderer, view, { light = { direction = { 0, 1, 0 } } })
    same(top_color(renderer, view, { light = { direction = { 0, 0, 1 }, sun = { 0, 0, 0 } } }), { 0, 0, 0 })
    local sharer = horde.renderer(crowd, { share = renderer })
    renderer:close()
    assert(is_red(top_color(sharer, view)))
    crowd:close()
    check.raises("self: its horde.crowd is closed", sharer.draw, sharer, view)
end)

case("closing deletes GL objects at once, and collecting leaves them to the next draw", function()
    local renderer, view = stage()
    collectgarbage()
    top_color(renderer, view)
    local count = host.count_gl_objects()
    stage():close()
    same(host.count_gl_objects(), count)
    stage()
    collectgarbage()
    assert(host.count_gl_objects() > count)
    top_color(renderer, view)
    same(host.count_gl_objects(), count)
end)

case("a renderer leaves the objects of another context alone", function()
    host.close_context()
    host.open_context()
    local closed, old_view, crowd = stage()
    local others = { horde.renderer(crowd), horde.renderer(crowd) }
    host.close_context()
    check.raises("its OpenGL context is not current", closed.draw, closed, old_view)
    others[1]:close()

    host.open_context() -- it hands out the same names again
    local renderer = horde.renderer(crowd)
    top_color(renderer, old_view)
    local count = host.count_gl_objects()
    check.raises("its OpenGL context is not current", closed.draw, closed, old_view)
    closed:close()
    others[2] = nil
    collectgarbage()
    assert(is_red(top_color(renderer, old_view)))
    same(host.count_gl_objects(), count)
    package.loaded.left_for_the_end = renderer
    host.close_context()
end)
