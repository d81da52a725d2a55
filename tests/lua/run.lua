-- `horde run`, as a user runs it. This script itself runs in it.
local check, game = require "check", require "horde.game"
local case, same, contains = check.case, check.same, check.contains
local folder = os.tmpname()
os.remove(folder)

local function quote(text) return "'" .. text:gsub("'", [['\'']]) .. "'" end

-- Returns what it printed.
local function run(status, script, flags, environment)
    local pipe = io.popen(("cd %s && env -u DISPLAY -u WAYLAND_DISPLAY %s %s run %s %s 2>&1"):format(
        quote(folder), environment or "", quote(check.build .. "/horde"), quote(script), flags))
    local output = pipe:read "a"
    assert(select(3, pipe:close()) == status, output)
    return output
end

local function run_code(status, code, flags, environment)
    check.write(folder .. "/game.lua", 'local horde, game = require "horde", require "horde.game" ' .. code)
    return run(status, "game.lua", flags or "--headless --frames 2 --size 32x32", environment)
end

assert(os.execute(("mkdir %s && cp %s %s"):format(quote(folder), quote(check.build .. "/zombie.horde"), quote(folder))))

check.same_functions({ "horde/game.lua" }, { ["game."] = game })

case("arguments, neighbours, and no window for a script with no frames", function()
    check.write(folder .. "/near.lua", "return 7")
    same(run_code(0, "print(require 'near', arg[0], ...)", "-- a --b"), "7\tgame.lua\ta\t--b\n")
    same(run(0, folder .. "/near.lua", ""), "")
    check.write(folder .. "/saved.lua", "\239\187\191print(1)\r\nprint(2)\r\n")
    same(run(0, "saved.lua", ""), "1\n2\n")
end)

case("a variable can close an object", function()
    contains(run_code(0, 'local a = horde.load "zombie.horde" do local _ <close> = a end print(a)', ""), "(closed)")
end)

case("scripted input, a fixed step, and quitting", function()
    same(run_code(0, [[function game.update(dt)
        print(dt, game.down "w", game.pressed "W", game.down "mouse left", game.mouse())
        if game.pressed "space" then game.quit() end
    end]], "--headless --size 32x32 --step 0.5 --press w@2-3 --press 'mouse left' --mouse 0.25,1@3 --press space@4"),
        "0.5\tfalse\tfalse\ttrue\t0.5\t0.5\n0.5\ttrue\ttrue\ttrue\t0.5\t0.5\n"
        .. "0.5\ttrue\tfalse\ttrue\t0.25\t1.0\n0.5\tfalse\tfalse\ttrue\t0.25\t1.0\n")
end)

case("errors", function()
    local output = run_code(1, "\nlocal function deep() error 'oops' end\nfunction game.update() deep() end")
    contains(output, "game.lua:2: oops\nstack traceback:")
    contains(output, "game.lua:3:")
    contains(run_code(1, "x = = 1"), "game.lua:1:")
    contains(run_code(1, "game.camra = {}"), "game: unknown key 'camra'")
    contains(run_code(1, "game.camera.eye[2] = 0 / 0"), "game.camera.eye[2]: number expected, got NaN")
    contains(run_code(1, "game.path = 'gpu'"), "game.path: 'gpu' is not one of raster, compute, auto")
    contains(run_code(1, "game.shading = { shade = '' }"), "game.shading: unknown key 'shade'")
    contains(run_code(1, "game.down 'anykey'"), "there is no key 'anykey'")
    contains(run_code(1, "game.text = 'hello'", ""), "cannot open a window")
    contains(run_code(1, [[game.crowds[1] = horde.crowd(horde.load "zombie.horde")
        function game.update() game.crowds[1]:close() end]]), "game.crowds[1]: the horde.crowd is closed")
    contains(run_code(1, "", "--headless -o game.lua"), "game.lua")
    same(run(1, "missing.lua", ""), "horde: cannot open missing.lua: No such file or directory\n")
    for _, flags in ipairs { "--press anykey", "--press w@3-2", "--mouse 1", "--size 9", "--frames 0" } do
        contains(run(2, "game.lua", flags), flags:match "%S+")
    end
end)

case("the picture shows the crowds and the text", function()
    local function picture(code)
        run_code(0, [[local crowd = horde.crowd(horde.load "zombie.horde", { sprites = false })
            crowd:spawn { scale = 3 } ]] .. code, "--headless --frames 2 --size 96x64 -o out.png")
        return check.read(folder .. "/out.png")
    end
    local empty = picture ""
    assert(picture "game.crowds = { crowd }" ~= empty and picture "game.text = 'hi'" ~= empty)
    assert(picture "game.crowds = { crowd } function game.update() game.crowds = {} end" == empty)
    assert(picture "game.crowds = { crowd } game.camera.layers = 2" == empty)
    assert(picture "game.crowds = { crowd } game.camera.layers = 0" == empty)
    assert(picture [[game.crowds = { crowd } game.shading = { uniforms = { gone = 1 },
        discard_source = "uniform float gone; bool horde_discard(horde_surface s) { return gone > 0.0; }" }]] == empty)
end)

case("game.get_camera agrees with game.ray", function()
    same(run_code(0, [[game.camera = { eye = { 903, 5, 9 }, target = { 900, 0, 0 } }
        local x, y, z, dx, dy, dz = game.ray(0.2, 0.7)
        print(("%.3f %.3f"):format(horde.project(game.get_camera(), x + 9 * dx, y + 9 * dy, z + 9 * dz)))]],
        "--size 96x32"), "0.200 0.700\n")
end)

case("game.path chooses the path", function()
    local function play_on(status, path, environment)
        return run_code(status, ([[game.crowds[1] = horde.crowd(horde.load "zombie.horde", { sprites = false })
            game.crowds[1]:spawn { scale = 3 } game.shadow_reach, game.path = 0, %q]]):format(path),
            "--headless --frames 1 --size 96x64 -o out.png", environment)
    end
    play_on(0, "compute")
    local old_device = "MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLES_VERSION_OVERRIDE=3.0 LIBGL_ALWAYS_SOFTWARE=1"
    contains(play_on(1, "compute", old_device), "the compute path needs OpenGL 4.3 or OpenGL ES 3.1")
    play_on(0, "auto", old_device)
    play_on(0, "raster", old_device)
end)

case("sprites are made when a crowd is first drawn", function()
    same(run_code(0, [[local asset = horde.bake { inputs = os.getenv "SOURCE_DIR" .. "/assets/zombie.glb",
            keep_clips = { "walk" }, clips = { { source = "walk", to = 0.05 } }, no_levels = true }
        game.crowds[1] = horde.crowd(asset)
        function game.update() print(asset:get_info().sprites ~= nil) end
        KEPT = setmetatable({}, { __gc = game.update })]], "--headless --frames 1 --size 32x32"), "false\ntrue\n")
end)

-- Fine sprites would take most of a game's time here, and change nothing in it.
local COARSE = [[local function coarse(asset)
    asset:make_sprites { frames_per_second = 1, max_resolution = 8 }
    return asset
end ]]

case("the manual's games", function()
    local prelude = COARSE .. "local load = horde.load function horde.load(path) return coarse(load(path)) end "
    for _, code in ipairs(check.snippets(true)) do
        run_code(0, prelude .. code, "--headless --size 32x32 --press 'mouse left@30'")
    end
end)

-- Plays the zombie game with 600 zombies, and returns its last text, the zombies' clips and how many calls it made.
local function play(seconds, flags)
    local output = run_code(0, COARSE .. ([[
        game.folder = %q
        local bake = horde.bake
        function horde.bake(options)
            options.no_levels = true
            return coarse(bake(options))
        end
        loadfile(game.folder .. "/zombies.lua")(600)
        local update, zombies, frames, touched = game.update, game.crowds[1], 0, 0
        local methods = getmetatable(zombies).__index
        local get = methods.get
        function methods.get(self, id, property)
            touched = touched + (property == "position" and 1 or 0)
            return get(self, id, property)
        end
        function game.update(dt)
            frames = frames + 1
            update(dt)
            if frames < %d then return end
            local down = zombies:within(0, 0, 0, math.huge, nil, function(id) return zombies:get_instance(id).ended end)
            print(game.text, "DOWN " .. #down, "TOUCHED " .. touched // frames)
            game.quit()
        end]]):format(check.source .. "/examples", seconds * 60), "--headless --frames 99999 --size 32x32 " .. flags)
    local figures = {}
    for name, number in output:gmatch "(%u+) (%d+)" do figures[name] = tonumber(number) end
    return figures
end

case("zombies rise, reach a player who stands still, and are seldom touched", function()
    local figures = play(40, "")
    same({ figures.HEALTH, figures.KILLS, figures.STANDING }, { 0, 0, 600 })
    assert(figures.TOUCHED < 600 / 20)
end)

case("zombies that are shot stay down", function()
    local figures = play(30, "--press 'mouse left@300-700' --press space@720 --mouse 0.5,0.3")
    assert(figures.KILLS > 20)
    same({ figures.DOWN, figures.STANDING }, { figures.KILLS, 600 - figures.KILLS })
end)

os.execute("rm -r " .. quote(folder))
