---@meta horde

---@alias horde.Id integer Never 0, and never given out twice by one crowd.
---@alias horde.Ids horde.Id[]|string A list, or packed unsigned 64-bit integers.
---@alias horde.Numbers number[]|string A flat list, or packed 32-bit floats.
---@alias horde.Name string|integer A name, or an index from 0.
---@alias horde.Vector number[] x, y, z; or linear red, green, blue.
---@alias horde.Matrix number[] 16 numbers, column after column.
---@alias horde.Mode "default"|"loop"|"once"|"then"|"release"
---@alias horde.Layers integer A mask of 32 bits. A negative one, as `~` and LuaJIT's `bit` give, will do.
---@alias horde.Dyes table<1|2|3|4, number[]|false> Red, green, blue and a strength (default 1), from 0 to 1.
---@alias horde.Property
---| "transform"|"position"|"rotation"|"yaw"|"scale"|"velocity"|"tint"|"speed"|"phase"
---| "place"|"turn_rate"|"motion"|"mute"
---| "pieces"|"variant"|"dyes"|"custom"|"layers"|"aim"|"mask_speed"|"mask_phase"
---@alias horde.Value number|number[]|horde.Name|horde.Name[]|horde.Dyes
---@alias horde.Accept fun(id: horde.Id, user: any): any It may read the crowd, but not change or search it.
---@alias horde.Filter horde.Accept|horde.FilterOptions

---@class (exact) horde.FilterOptions
---@field layers? horde.Layers Default: the camera's, or all.
---@field accept? horde.Accept
---@field touching? boolean For a box or a frustum: any posed triangle inside will do, and not only the position.

---@class horde.Bounds
---@field min horde.Vector
---@field max horde.Vector

---@class horde.Clip
---@field name string
---@field index integer From 0.
---@field start number The first key's time in the source.
---@field duration number Seconds.
---@field loop boolean
---@field frame_count integer
---@field error number In percent of the asset's size.
---@field bounds horde.Bounds
---@field radius number
---@field ground_velocity horde.Vector The root motion that was taken out, or else what the feet imply.

---@class (exact) horde.SpritesOptions
---@field budget? integer Bytes.
---@field frames_per_second? number
---@field directions? integer
---@field max_resolution? integer

---@class horde.SpritesInfo
---@field bytes integer
---@field texel_size number
---@field error number
---@field frame_count integer
---@field view_count integer

---@class horde.AssetInfo
---@field store "vertices"|"bones"
---@field size number The longest side of `rest_bounds`.
---@field rest_bounds horde.Bounds
---@field bounds horde.Bounds Holds every pose.
---@field animation_bytes integer
---@field animated_vertex_count integer
---@field clips horde.Clip[]
---@field markers { name: string, clip: string, time: number }[]
---@field levels { vertex_count: integer, triangle_count: integer, error: number }[]
---@field sockets string[]
---@field pieces string[]
---@field variants string[] Without "default".
---@field masks string[] Without "body".
---@field meshes string[] The model's, as are the next two.
---@field joints string[]
---@field materials string[]
---@field sprites? horde.SpritesInfo Once they are made.

---@class (exact) horde.ClipOptions
---@field mode? horde.Mode Default: as the clip was baked.
---@field phase? number Where to start, as a fraction of the clip.
---@field speed? number 0 pauses, and below 0 reverses.
---@field next_clip? horde.Name Plays once, and then this.
---@field next_fade? number Seconds.

---@class (exact) horde.PlayOptions: horde.ClipOptions
---@field fade? number Seconds.
---@field in_step? boolean Adds the outgoing clip's phase.
---@field mask? horde.Name Plays above this mask's joint only.

---@class (exact) horde.SpawnOptions: horde.ClipOptions
---@field clip? horde.Name
---@field x? number
---@field y? number
---@field z? number
---@field yaw? number Radians about Y.
---@field rotation? number[] A quaternion: x, y, z, w.
---@field scale? number|horde.Vector
---@field velocity? horde.Vector Units a second.
---@field turn_rate? number Radians a second about Y; it turns the velocity too.
---@field tint? number|horde.Vector From 0 to 15.
---@field user? any
---@field pieces? string|horde.Name[] Default: none.
---@field variant? horde.Name
---@field dyes? horde.Dyes
---@field custom? number[] Four numbers for the host's shaders.
---@field layers? horde.Layers Default 1; 0 hides it.

---@class horde.Instance
---@field clip string
---@field mode horde.Mode
---@field time number Seconds into the clip.
---@field ended boolean A one-shot that is holding.
---@field fade number The clip's weight in the pose.
---@field mask? string While a second clip plays with one.
---@field mask_weight? number Below 1 while the mask fades in or out.
---@field user any

---@class horde.CrowdInfo
---@field count integer
---@field fading_count integer
---@field time number
---@field speed number
---@field cpu_bytes integer
---@field lost_events integer

---@class horde.Event
---@field id horde.Id May have been removed since.
---@field kind "marker"|"ended"
---@field marker? string
---@field masked? true It is of the clip that plays with a mask.
---@field clip string
---@field user any

---@alias horde.Path "auto"|"raster"|"compute"

---@class (exact) horde.Camera
---@field view horde.Matrix
---@field projection horde.Matrix
---@field height number Of the viewport, in pixels.
---@field origin? horde.Vector What `view` is relative to.
---@field quality? number Default 1.
---@field shadow? boolean A light's view: coarser levels will do.
---@field full_detail? boolean No culling, mesh levels or sprites.
---@field path? horde.Path Default "raster". "auto" needs `renderer:cull`.
---@field layers? horde.Layers Default: all.
---@field viewer? horde.Camera For an orthographic light: the camera that its shadows are drawn for.
---@field floor? number With `viewer`: nothing lower than this receives shadows. Default 0.

---@class (exact) horde.Light
---@field direction? horde.Vector Towards the sun.
---@field sun? horde.Vector
---@field sky? horde.Vector
---@field ground? horde.Vector
---@field fog? horde.Vector
---@field fog_density? number
---@field shadow_texture? integer
---@field shadow_camera? horde.Camera

---@class (exact) horde.Pass
---@field depth_only? boolean
---@field linear_output? boolean
---@field flip_winding? boolean
---@field light? horde.Light
---@field occluders? integer On the compute path: a depth texture of what the host has drawn so far.
---@field uniforms? table<string, number|number[]> For the renderer's `shade_source` and `discard_source`.
---@field previous_camera? horde.Camera The last frame's, for motion vectors.

---@class (exact) horde.Hooks
---@field shade_source? string GLSL that defines `vec4 horde_shade(horde_surface surface)`.
---@field discard_source? string GLSL that defines `bool horde_discard(horde_surface surface)`, for every pass.
---@field discard_layers? horde.Layers Whom it is asked about. Default: all.

---@class (exact) horde.RendererOptions: horde.Hooks
---@field first_texture_unit? integer
---@field share? horde.Renderer
---@field motion_vectors? boolean Colour passes also write draw buffer 1.

---@class horde
---@field version string
---@field bake horde.bake Loaded when it is first used.
local horde = {}

---@class horde.Asset
local asset = {}

---@class horde.Crowd
local crowd = {}

---@class horde.View
local view = {}

---@class horde.Renderer
local renderer = {}

---Reads a .horde file.
---@param path string
---@return horde.Asset
function horde.load(path) end

---Takes the contents of a .horde file.
---@param bytes string
---@return horde.Asset
function horde.open(bytes) end

---@param of horde.Asset
---@param options? { capacity?: integer, sprites?: boolean }
---@return horde.Crowd
function horde.crowd(of, options) end

---@alias horde.RestoreOptions { capacity: integer?, sprites: boolean?, rebaked: boolean? }

---Makes the crowd, or with a list of assets the crowds, that `crowd:save` was given.
---@param of horde.Asset|horde.Asset[]
---@param save string
---@param options? horde.RestoreOptions|horde.RestoreOptions[] For all the crowds, or for each.
---@return horde.Crowd ...
function horde.restore(of, save, options) end

---What one camera or light sees. Keep it between frames.
---@param of horde.Crowd
---@return horde.View
function horde.view(of) end

---Needs the host's OpenGL context to be current.
---@param of horde.Crowd
---@param options? horde.RendererOptions
---@return horde.Renderer
function horde.renderer(of, options) end

---The GL name of the bound framebuffer's depth texture, for `shadow_texture` or `occluders`.
---@return integer
function horde.depth_texture() end

---@param eye horde.Vector
---@param target horde.Vector
---@param up? horde.Vector
---@param out? table
---@return horde.Matrix
function horde.look_at(eye, target, up, out) end

---@param field_of_view number From top to bottom, in degrees.
---@param aspect number
---@param near number
---@param far number
---@param out? table
---@return horde.Matrix
function horde.perspective(field_of_view, aspect, near, far, out) end

---@param left number
---@param right number
---@param bottom number
---@param top number
---@param near number
---@param far number
---@param out? table
---@return horde.Matrix
function horde.orthographic(left, right, bottom, top, near, far, out) end

---@param a horde.Matrix
---@param b horde.Matrix Applied first.
---@param out? table
---@return horde.Matrix
function horde.multiply(a, b, out) end

---The ray through a point of the picture, from (0, 0) at the top left to (1, 1).
---@param camera horde.Camera
---@param x number
---@param y number
---@return number x, number y, number z, number dx, number dy, number dz
function horde.ray(camera, x, y) end

---Where a point is in the picture, or nil if it is behind the eye.
---@param camera horde.Camera
---@param x number
---@param y number
---@param z number
---@return number? x, number y
function horde.project(camera, x, y, z) end

---@return horde.AssetInfo
function asset:get_info() end

---@param clip horde.Name
---@return horde.Clip
function asset:get_clip(clip) end

---@param clip horde.Name
---@param seconds number Clamped to the clip.
---@param out? table
---@return number[] positions x, y and z in the asset's space, for each animated vertex.
function asset:pose(clip, seconds, out) end

---Makes the sprites now, and not when a crowd is first drawn.
---@param options? horde.SpritesOptions Without them, it finishes what `step_sprites` has begun.
function asset:make_sprites(options) end

---Makes the sprites a little at a time. Crowds are drawn as meshes until they are done.
---@param milliseconds number Of a desktop core's work.
---@param options? horde.SpritesOptions Those of the first step count.
---@return number progress From 0; 1 when they are done.
function asset:step_sprites(milliseconds, options) end

---@return string bytes
function asset:save_sprites() end

---Reads a file of what `save_sprites` returned for the same asset.
---@param path string
function asset:load_sprites(path) end

---@param bytes string What `save_sprites` returned for the same asset.
function asset:open_sprites(bytes) end

---Crowds of the asset carry on.
function asset:close() end

---Moves the clocks on. The cost does not depend on the number of instances.
---@param seconds number
function crowd:advance(seconds) end

---@param options? horde.SpawnOptions
---@return horde.Id
function crowd:spawn(options) end

---@param spawns horde.SpawnOptions[]|horde.Numbers As numbers, five each: x, y, z, yaw, phase.
---@param options? horde.SpawnOptions Defaults for all.
---@param out? table
---@return horde.Id[]
function crowd:spawn_many(spawns, options, out) end

---@param id horde.Id
function crowd:remove(id) end

---@param ids horde.Ids
function crowd:remove_many(ids) end

---@param id horde.Id
---@return boolean
function crowd:has(id) end

---@param out? table
---@return horde.Id[]
function crowd:list(out) end

---@param id horde.Id
---@param property horde.Property
---@param ... horde.Value
function crowd:set(id, property, ...) end

---@param id horde.Id
---@param property horde.Property
---@param out? table For "pieces" and "dyes".
---@return any ... Numbers, or one name or table.
function crowd:get(id, property, out) end

---@param ids horde.Ids
---@param property horde.Property
---@param values horde.Numbers|horde.Value|horde.Value[] One value for all, or one for each.
function crowd:set_many(ids, property, values) end

---@param ids horde.Ids
---@param property horde.Property
---@param out? table
---@return any[]
function crowd:get_many(ids, property, out) end

---@param id horde.Id
---@param user any
function crowd:set_user(id, user) end

---@param id horde.Id
---@return any
function crowd:get_user(id) end

---Seconds into its clip.
---@param id horde.Id
---@return number
function crowd:time(id) end

---@param id horde.Id
---@return string
function crowd:clip(id) end

---@param id horde.Id
---@param out? table
---@return horde.Instance
function crowd:get_instance(id, out) end

---@param out? table
---@return horde.CrowdInfo
function crowd:get_info(out) end

---Instances keep their phase, and find their clip by name.
---@param other horde.Asset
function crowd:set_asset(other) end

---@param id horde.Id
---@param clip horde.Name
---@param options? horde.PlayOptions
function crowd:play(id, clip, options) end

---@param ids horde.Ids
---@param clip horde.Name|horde.Name[] One for all, or one for each.
---@param options? horde.PlayOptions
function crowd:play_many(ids, clip, options) end

---Gives the part above the mask's joint back to the clip below.
---@param id horde.Id
---@param fade? number Seconds.
function crowd:stop_mask(id, fade) end

---@param ids horde.Ids
---@param fade? number Seconds.
function crowd:stop_mask_many(ids, fade) end

---As `get_instance`, for the clip that plays with a mask.
---@param id horde.Id
---@param out? table
---@return horde.Instance?
function crowd:get_mask(id, out) end

---`child` then follows the socket, and its transform is set relative to that.
---@param id horde.Id
---@param socket horde.Name
---@param child_crowd horde.Crowd
---@param child horde.Id
function crowd:attach(id, socket, child_crowd, child) end

---@param ids horde.Ids
---@param socket horde.Name
---@param child_crowd horde.Crowd
---@param children horde.Ids One for each.
function crowd:attach_many(ids, socket, child_crowd, children) end

---Takes the child, which stays where it is.
---@param id horde.Id
function crowd:detach(id) end

---@param ids horde.Ids
function crowd:detach_many(ids) end

---Returns nil if it is not attached.
---@param id horde.Id
---@param out? table Asks for the offset, as the ten numbers of a transform.
---@return horde.Crowd? crowd, horde.Id parent, string socket, number[]? offset
function crowd:get_attachment(id, out) end

---@param speed number
function crowd:set_speed(speed) end

---@param clip horde.Name
---@param speed number
function crowd:set_clip_speed(clip, speed) end

---Moves the instances that loop the clip, and fires no events.
---@param clip horde.Name
---@param seconds number
function crowd:set_clip_time(clip, seconds) end

---@param clip horde.Name
---@return number seconds, number speed
function crowd:get_clip_clock(clip) end

---@param clip horde.Name
---@param seconds number
---@param name string
function crowd:add_marker(clip, seconds, name) end

---@param name? string Without one, all markers.
---@param muted? boolean Default true.
function crowd:mute_marker(name, muted) end

---Of the user values, it keeps those that are numbers.
---@param ... horde.Crowd Any that it is attached to, and others.
---@return string
function crowd:save(...) end

---Gives back the memory that the present instances do not need.
function crowd:trim() end

---The events since the last poll. With `out`, the events' own tables are reused too.
---@param out? table
---@return horde.Event[]
function crowd:poll(out) end

---From the socket's space to the world.
---@param id horde.Id
---@param socket horde.Name
---@param out? table
---@return horde.Matrix
function crowd:socket(id, socket, out) end

---@param ids horde.Ids
---@param socket horde.Name
---@param out? table
---@return number[] matrices 16 numbers each.
function crowd:socket_many(ids, socket, out) end

---@param id horde.Id
---@param out? table
---@return number[] positions x, y and z in the world, for each animated vertex.
function crowd:pose(id, out) end

---The box around its posed triangles, without the pieces that it does not wear.
---@param id horde.Id
---@return number x0, number y0, number z0, number x1, number y1, number z1
function crowd:bounds(id) end

---Takes any two opposite corners.
---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param out? table
---@param filter? horde.Filter
---@return horde.Id[]
function crowd:in_box(x0, y0, z0, x1, y1, z1, out, filter) end

---Those in a rectangle of the picture, which runs from (0, 0) at the top left to (1, 1); by default, in all of it.
---@param camera horde.Camera
---@param x0? number
---@param y0? number
---@param x1? number
---@param y1? number
---@param out? table
---@param filter? horde.Filter
---@return horde.Id[]
function crowd:in_frustum(camera, x0, y0, x1, y1, out, filter) end

---@param x number
---@param y number
---@param z number
---@param radius number
---@param out? table
---@param filter? horde.Filter
---@return horde.Id[]
function crowd:within(x, y, z, radius, out, filter) end

---@param x number
---@param y number
---@param z number
---@param max_distance? number
---@param filter? horde.Filter
---@return horde.Id? id, number distance, number x, number y, number z
function crowd:nearest(x, y, z, max_distance, filter) end

---The first posed triangle along a ray.
---@param x number
---@param y number
---@param z number
---@param dx number
---@param dy number
---@param dz number
---@param max_distance? number
---@param filter? horde.Filter
---@return horde.Id? id, number distance, number x, number y, number z
---@return number nx, number ny, number nz, integer triangle
function crowd:pick(x, y, z, dx, dy, dz, max_distance, filter) end

---Its views and renderers can no longer be used.
function crowd:close() end

---Returns nothing on the compute path: see `renderer:count`.
---@param camera horde.Camera
---@return integer seen, integer sprites
function view:cull(camera) end

function view:close() end

---Culls a view that this renderer will draw, once a frame. With `path = "auto"` it chooses by timing.
---@param target horde.View
---@param camera horde.Camera
---@return "raster"|"compute" path
function renderer:cull(target, camera) end

---On the compute path it counts the view's last draw, and waits for the GPU.
---@param culled horde.View
---@return integer seen, integer sprites
function renderer:count(culled) end

---Draws into the bound framebuffer and viewport.
---@param culled horde.View
---@param pass? horde.Pass
function renderer:draw(culled, pass) end

---@param out? table
---@return { gpu_bytes: integer, upload_bytes: integer, draw_calls: integer, triangles: integer, trial_passes: integer }
function renderer:get_stats(out) end

---Deletes its GL objects now, if their context is current.
function renderer:close() end

return horde
