---@meta horde.bake

---@class (exact) horde.BakeClip
---@field source horde.Name Or "*" for all.
---@field name? string
---@field from? number Seconds.
---@field to? number Seconds.
---@field loop? boolean Default: if its last pose equals its first.
---@field in_place? boolean Takes the root motion out.
---@field markers? { name: string, time: number }[]

---@class (exact) horde.BakeDye
---@field target string A mesh or a material.
---@field slot? 1|2|3|4
---@field mask? string The path of an image that marks each slot's region.

---@class (exact) horde.BakeVariant
---@field name string
---@field image string A path.
---@field target? string A mesh or a material. Default: all that shows the main texture.

---@class (exact) horde.BakeOptions
---@field inputs? string|string[] The model, then files that lend it their clips.
---@field recipe? string The path of a JSON file of options; those set here win.
---@field clips? horde.BakeClip[]
---@field keep_clips? horde.Name|horde.Name[]
---@field meshes? string|string[]
---@field skip_meshes? string|string[]
---@field sockets? string|string[]
---@field pieces? string|string[]
---@field dyes? horde.BakeDye[]
---@field variants? horde.BakeVariant[]
---@field masks? { name: string, joint: string }[]
---@field merges? { clip: horde.Name, with: horde.Name }[]
---@field retarget? "auto"|"on"|"off"
---@field bones? { bone: string, joint: string }[]
---@field no_variety? boolean
---@field height? number
---@field scale? number
---@field turn? number Degrees about Y.
---@field tolerance? number Percent.
---@field frames_per_second? number
---@field store? "auto"|"vertices"|"bones"
---@field budget? integer Bytes.
---@field textures? { material: string, image: string }[]
---@field texture_budget? integer Bytes.
---@field raw_textures? boolean
---@field no_levels? boolean
---@field keep_order? boolean
---@field allow_outside_files? boolean
---@field threads? integer
---@field on_message? fun(text: string, kind: "note"|"warning")
---@field on_progress? fun(done: number)

---Call it with options, or with the path of a model or a recipe.
---@class horde.bake
---@overload fun(options: horde.BakeOptions|string): horde.Asset
local bake = {}

---@param options horde.BakeOptions|string
---@param path string The .horde file to write.
function bake.to_file(options, path) end

return bake
