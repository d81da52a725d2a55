@tool
extends EditorImportPlugin
## Imports a .horde file, or bakes a model or a recipe, as a HordeAsset with its sprites.

const Baker := preload("baker.gd")

var _name: String
var _title: String
var _extensions: PackedStringArray
var _priority: float


func _init(name: String, title: String, extensions: PackedStringArray, priority: float) -> void:
	_name = name
	_title = title
	_extensions = extensions
	_priority = priority


func _get_importer_name() -> String:
	return _name


func _get_visible_name() -> String:
	return _title


func _get_recognized_extensions() -> PackedStringArray:
	return _extensions


func _get_priority() -> float:
	return _priority


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "HordeAsset"


func _get_preset_count() -> int:
	return 0


# The baker and the sprites use all cores by themselves.
func _can_import_threaded() -> bool:
	return false


func _get_import_options(path: String, _preset: int) -> Array[Dictionary]:
	var options: Array[Dictionary] = []
	if not "horde" in _extensions:
		options = Baker.OPTIONS.duplicate(true)
		if path.get_extension() != "json":
			options.append(Baker.RECIPE_OPTION.duplicate())
	options.append({name = "sprites/enabled", default_value = true})
	options.append({name = "sprites/budget_mib", default_value = 0, property_hint = PROPERTY_HINT_RANGE, hint_string = "0,256"})
	return options


func _import(source: String, save_path: String, options: Dictionary, _variants: Array[String], _files: Array[String]) -> Error:
	var asset := HordeAsset.new()
	if "horde" in _extensions:
		asset.data = FileAccess.get_file_as_bytes(source)
	else:
		asset.data = Baker.bake(source, options, save_path + ".horde")
		if asset.data.is_empty():
			return FAILED
	var budget: int = options["sprites/budget_mib"]
	if asset.get_info().is_empty() or (options["sprites/enabled"] and not asset.make_sprites(budget << 20)):
		return ERR_FILE_CORRUPT
	return ResourceSaver.save(asset, save_path + ".res", ResourceSaver.FLAG_COMPRESS)
