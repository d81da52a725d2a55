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

case("the wheel's notches add up within a frame", function()
    same(run_code(0, "function game.update() print(game.wheel()) end",
        "--headless --size 32x32 --frames 3 --wheel 2 --wheel -0.5@3 --wheel -1@3"), "2.0\n0.0\n-1.5\n")
end)

case("rays meet the terrain", function()
    local function pick(...) return { game.pick_terrain(...) } end
    same(pick(1, 4, 0, 3, -4, 0), { 5, 4, 0, 0 })
    local terrain = { min = { 0, 0 }, max = { 20, 10 }, columns = 3, rows = 2, heights = { 0, 10, -2, 0, 10, -2 },
        walls = { { box = { 6, 8, 4, 9 }, height = 2 }, { box = { 4, 1, 6, 2 }, base = 3, height = 4 } } }
    for _, heights in ipairs { terrain.heights, check.pack("float", terrain.heights) } do
        terrain.heights = heights
        game.set_terrain(terrain)
        same(pick(5, 20, 5, 0, -2, 0), { 15, 5, 5, 5 })
    end
    same(pick(0, 8, 5, 1, 0, 0, math.huge), { 8, 8, 8, 5 })
    same({ pick(0, 8, 5, 1, 0, 0, 7.9), pick(0, 10.1, 5, 1, 0, 0), pick(5, 6, 5, 0, 1, 0) }, { {}, {}, {} })
    same({ pick(5, 20, 8.5, 0, -1, 0)[3], pick(5, 6, 5, 0, 0, 1)[4], pick(5, 6, 1.5, 0, 1, 0)[3] }, { 7, 8, 8 })
    same(pick(900, 1, 0, 0, -1, 0)[3], -2)

    for message, change in pairs {
        ["options.heights: 9 numbers expected, got 6"] = { rows = 3 },
        ["2 or more columns"] = { columns = 1 },
        ["min must be below max"] = { max = { 0, 10 } },
        ["options.heights"] = { heights = check.pack("float", { 0, 0, 0, 0, 0, 0 / 0 }) },
        ["options.walls[1]: a box is required"] = { walls = { { height = 1 } } },
        ["the base must be below"] = { walls = { { box = { 0, 0, 1, 1 }, base = 3 } } },
        ["unknown key 'wall'"] = { wall = {} },
    } do
        for key, value in pairs(terrain) do change[key] = change[key] or value end
        check.raises(message, game.set_terrain, change)
    end
    check.raises("the direction has no length", game.pick_terrain, 0, 1, 0, 0, 0, 0)
    same(pick(5, 20, 5, 0, -1, 0)[3], 5)
    game.set_terrain()
    same(pick(5, 20, 5, 0, -1, 0)[3], 0)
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
    for _, flags in ipairs { "--press anykey", "--press w@3-2", "--mouse 1", "--wheel up", "--size 9", "--frames 0" } do
        contains(run(2, "game.lua", flags), flags:match "%S+")
    end
end)

case("the picture shows the crowds, the scenery, the terrain and the text", function()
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
    local discard = [[game.shading = { uniforms = { gone = 1 },
        discard_source = "uniform float gone; bool horde_discard(horde_surface s) { return gone > 0.0; }" } ]]
    assert(picture(discard .. "game.crowds = { crowd }") == empty)
    assert(picture(discard .. "game.scenery = { crowd }") == picture "game.crowds = { crowd }")

    -- A hill and a wall each hide the character, and a valley is not hidden by the flat ground.
    local grid = "game.shadow_reach = 0 game.set_terrain { min = { -9, -5 }, max = { 9, 11 }, columns = 2, rows = 3, "
    for _, terrain in ipairs { grid .. "heights = { 0, 0, 7, 7, 0, 0 } } ",
        "game.shadow_reach = 0 game.set_terrain { walls = { { box = { -4, 3, 4, 4 }, height = 7 } } } " } do
        assert(picture(terrain) == picture(terrain .. "game.crowds = { crowd }"))
    end
    local valley = grid .. "heights = { -7, -7, -7, -7, -7, -7 } } crowd:set(crowd:list()[1], 'position', 0, -7, 0) "
    assert(picture(valley) ~= picture(valley .. "game.crowds = { crowd }"))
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

case("the manual's games", function()
    -- Fine sprites would take most of a game's time here, and change nothing in it.
    local prelude = [[local load = horde.load
        function horde.load(path)
            local asset = load(path)
            asset:make_sprites { frames_per_second = 1, max_resolution = 8 }
            return asset
        end ]]
    for _, code in ipairs(check.snippets(true)) do
        run_code(0, prelude .. code, "--headless --size 32x32 --press 'mouse left@30'")
    end
end)

os.execute("rm -r " .. quote(folder))
