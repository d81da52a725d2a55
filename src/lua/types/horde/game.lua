---@meta horde.game

---@class (exact) horde.Lens
---@field eye? horde.Vector
---@field target? horde.Vector
---@field field_of_view? number From top to bottom, in degrees; default 60.
---@field span? number Above 0: an orthographic camera that sees this far from top to bottom.
---@field near? number
---@field far? number
---@field layers? horde.Layers Default: all.

---@class (exact) horde.Shading: horde.Hooks
---@field uniforms? table<string, number|number[]>

---@class (exact) horde.Wall
---@field box [number, number, number, number] x0, z0, x1 and z1, as `world:block` takes them.
---@field height? number Of its top, over the ground at its middle; default 3.
---@field base? number Above 0: the height of its underside.
---@field color? horde.Vector

---@class (exact) horde.Terrain
---@field heights? number[]|string Rows along X, from `min` to `max`. Without them, the ground is flat.
---@field columns? integer
---@field rows? integer
---@field min? [number, number] X and Z.
---@field max? [number, number]
---@field walls? horde.Wall[]

---Only under `horde run`, which reads these fields after each update.
---@class (exact) horde.game
---@field update? fun(dt: number)
---@field crowds horde.Crowd[]
---@field scenery horde.Crowd[] Static models: drawn first, and without `shading`.
---@field camera horde.Lens
---@field light horde.Light
---@field shading? horde.Shading For all crowds.
---@field ground? horde.Vector|false Its colour, or false for none.
---@field shadow_reach? number Default 60; 0 turns shadows off.
---@field quality? number
---@field path? horde.Path Default "auto", or "raster" with --headless or -o.
---@field text? string
---@field folder string The script's own.
local game = {}

---@param key string Such as "w", "space", "left shift" or "mouse left".
---@return boolean
function game.down(key) end

---Whether it went down since the frame before.
---@param key string
---@return boolean
function game.pressed(key) end

---From (0, 0) at the top left to (1, 1).
---@return number x, number y
function game.mouse() end

---Notches since the frame before; above 0 is away from the user.
---@return number
function game.wheel() end

---Copies the hills and walls to draw. Nil takes them away.
---@param terrain? horde.Terrain
function game.set_terrain(terrain) end

---Where a ray first meets the ground or a wall.
---@param x number
---@param y number
---@param z number
---@param dx number
---@param dy number
---@param dz number
---@param max_distance? number
---@return number? distance, number x, number y, number z
function game.pick_terrain(x, y, z, dx, dy, dz, max_distance) end

---The ray through a point of the picture; by default, the mouse's.
---@param x? number
---@param y? number
---@return number x, number y, number z, number dx, number dy, number dz
function game.ray(x, y) end

---`game.camera` as matrices, for `crowd:in_frustum` and `horde.project`.
---@param out? table
---@return horde.Camera
function game.get_camera(out) end

---Makes this frame the last.
function game.quit() end

return game
