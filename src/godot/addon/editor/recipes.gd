@tool
extends RefCounted
## A model that Godot imports as a scene becomes a HordeAsset too by way of a recipe beside it, NAME.crowd.json.

const MODELS: Array[String] = ["glb", "gltf", "fbx", "dae", "iqm", "vrm"]
const EXTENSION := "crowd.json"


## Where the model's recipe is, or would be.
static func path_for(model: String) -> String:
	return "%s.%s" % [model.get_basename(), EXTENSION]


## The files that a recipe names. None if it is damaged, which the baker then explains.
static func inputs_of(recipe: String) -> PackedStringArray:
	var json := JSON.new()
	var paths := PackedStringArray()
	if json.parse(FileAccess.get_file_as_string(recipe)) == OK and json.data is Dictionary and json.data.get("inputs") is Array:
		for input: Variant in json.data.inputs:
			var path := str(input)
			paths.append(path if path.is_absolute_path() else recipe.get_base_dir().path_join(path).simplify_path())
	return paths


## Writes and imports the model's recipe, unless it has one. Returns null, having reported why, if that fails.
static func asset_for(model: String) -> HordeAsset:
	if not model.get_extension().to_lower() in MODELS:
		push_error("Horde cannot bake %s. It takes a file of one of these kinds: %s." % [model, ", ".join(MODELS)])
		return null
	var recipe := path_for(model)
	if not FileAccess.file_exists(recipe):
		var file := FileAccess.open(recipe, FileAccess.WRITE)
		if file == null:
			push_error("Horde cannot write %s: %s." % [recipe, error_string(FileAccess.get_open_error())])
			return null
		file.store_line(JSON.stringify({inputs = [model.get_file()]}, "\t"))
		file.close()
		EditorInterface.get_resource_filesystem().update_file(recipe)
		EditorInterface.get_resource_filesystem().reimport_files([recipe])
	elif not model in inputs_of(recipe):
		push_error("%s is not a recipe for %s. Rename one of them." % [recipe, model])
		return null
	return load(recipe) as HordeAsset
