---@meta horde.steer

---One id, a list of them, or a string of packed 64-bit ids.
---@alias horde.AgentIds integer|integer[]|string
---@alias horde.AgentState "idle"|"moving"|"arrived"|"blocked"

---@class (exact) horde.WorldOptions
---@field min [number, number] X and Z.
---@field max [number, number]
---@field cell_size? number Default 0.5, or 1 in a world of more than 512 by 512.
---@field tick_rate? number How many times a second each agent is steered. Default 10.
---@field field_rate? number Cells of flow field renewed a second.
---@field capacity? integer
---@field max_bytes? integer Default 2 GiB.

---@class (exact) horde.WorldInfo
---@field cell_size number
---@field tick_rate number
---@field time number
---@field agent_count integer
---@field goal_count integer
---@field block_count integer
---@field stale_fields integer
---@field updates integer
---@field writes integer
---@field bytes integer
---@field agent_bytes integer

---@class (exact) horde.GaitOptions
---@field idle? string A clip, or "" for none. Default: the one named like the gait.
---@field walk? string
---@field run? string
---@field walk_speed? number At which its feet do not slide. Default: the clip's ground velocity.
---@field run_speed? number
---@field fade? number Seconds; default 0.25.

---@class (exact) horde.AgentOptions
---@field goal? horde.Goal
---@field speed? number Default 1.5.
---@field radius? number Default 0.3.
---@field turn_rate? number Radians a second; default 6.
---@field lift? number The height of the instance's origin over the ground.
---@field gait? horde.GaitOptions|boolean False leaves the animation to the game.

---@class (exact) horde.Agent
---@field goal? horde.Goal
---@field state horde.AgentState
---@field x number
---@field y number The ground's height.
---@field z number
---@field yaw number
---@field velocity_x number
---@field velocity_z number
---@field speed number
---@field radius number

---@class (exact) horde.Arrival
---@field crowd horde.Crowd
---@field id integer
---@field goal horde.Goal
---@field state "arrived"|"blocked"

---@class horde.steer
local steer = {}

---@param options horde.WorldOptions
---@return horde.World
function steer.world(options) end

---@param bytes string From `world:save`.
---@param crowds? horde.Crowd[] The restored crowds, in the order that they were saved in.
---@param options? { max_bytes?: integer }
---@return horde.World
function steer.restore(bytes, crowds, options) end

---@class horde.World
local world = {}

function world:close() end

---Then advance each crowd by the same time.
---@param seconds number
function world:step(seconds) end

---@param out? table
---@return horde.WorldInfo
function world:get_info(out) end

---@param crowds? horde.Crowd[] All that have agents.
---@return string
function world:save(crowds) end

---A box that nobody enters.
---@param x0 number
---@param z0 number
---@param x1 number
---@param z1 number
---@return integer block
function world:block(x0, z0, x1, z1) end

---@param block integer
function world:remove_block(block) end

---@param heights? number[]|string Rows along X, from the world's `min` to its `max`. Nil makes the ground flat.
---@param columns? integer
---@param rows? integer
function world:set_heights(heights, columns, rows) end

---@param x number
---@param z number
---@return number height, boolean blocked, number normal_x, number normal_y, number normal_z
function world:get_ground(x, z) end

---@param x number
---@param z number
---@param options? { size?: [number, number], radius?: number } A box about the point, and how far it reaches beyond.
---@return horde.Goal
function world:goal(x, z, options) end

---@param id integer From `goal:get_id`; a restored world has the same.
---@return horde.Goal
function world:get_goal(id) end

---Brings every flow field up to date, however long that takes.
function world:finish_fields() end

---The world keeps the crowd until that is removed or closed.
---@param crowd horde.Crowd
---@param ids horde.AgentIds
---@param options? horde.AgentOptions
function world:add(crowd, ids, options) end

---@param crowd horde.Crowd
---@param ids horde.AgentIds
function world:remove(crowd, ids) end

---@param crowd horde.Crowd
function world:remove_crowd(crowd) end

---Removes agents, and tilts their instances to the ground.
---@param crowd horde.Crowd
---@param ids horde.AgentIds
---@param length? number Of a body. Default: the slope at its origin.
function world:lay(crowd, ids, length) end

---@param crowd horde.Crowd
---@param id integer
---@return boolean
function world:has(crowd, id) end

---@param crowd horde.Crowd
---@param id integer
---@param out? table
---@return horde.Agent
function world:get_agent(crowd, id, out) end

---@param crowd horde.Crowd
---@param ids horde.AgentIds
---@param goal? horde.Goal
function world:set_goal(crowd, ids, goal) end

---@param crowd horde.Crowd
---@param ids horde.AgentIds
---@param speed number|number[]|string One for all, or one for each.
function world:set_speed(crowd, ids, speed) end

---@param crowd horde.Crowd
---@param ids horde.AgentIds
---@param x number|number[]|string A velocity for all, or a list of x and z for each.
---@param z? number
function world:push(crowd, ids, x, z) end

---Pushes agents away from a point: at `speed` there, falling to 0 at the rim.
---@param x number
---@param z number
---@param radius number
---@param speed number
function world:explode(x, z, radius, speed) end

---@param out? horde.Arrival[] Its tables are reused.
---@return horde.Arrival[]
function world:poll(out) end

---@class horde.Goal
local goal = {}

---@param x number
---@param z number
function goal:move(x, z) end

---@return number x, number z
function goal:get_position() end

---@return integer
function goal:get_id() end

function goal:remove() end

return steer
