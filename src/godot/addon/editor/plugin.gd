@tool
extends Node
## Adds Horde's importers and inspector. The extension makes this a child of its EditorPlugin.

const Importer := preload("importer.gd")
const Inspector := preload("inspector.gd")
const Recipes := preload("recipes.gd")

var _importers: Array[EditorImportPlugin] = []
var _inspector := Inspector.new()


func _enter_tree() -> void:
	# A model stays a scene unless it is named or set otherwise, since most of a project's are not crowds.
	var named := PackedStringArray(Recipes.MODELS.map(func(extension: String) -> String: return "crowd." + extension))
	named.append(Recipes.EXTENSION)
	_importers = [
		Importer.new("horde.asset", "Horde Asset", ["horde"], 1.0),
		Importer.new("horde.model", "Horde Asset", Recipes.MODELS, 0.5),
		Importer.new("horde.crowd", "Horde Asset (by its name)", named, 2.0),
	]
	var plugin: EditorPlugin = get_parent()
	for importer in _importers:
		plugin.add_import_plugin(importer)
	plugin.add_inspector_plugin(_inspector)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_reimport_recipes)


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().resources_reimported.disconnect(_reimport_recipes)
	var plugin: EditorPlugin = get_parent()
	plugin.remove_inspector_plugin(_inspector)
	for importer in _importers:
		plugin.remove_import_plugin(importer)
	_importers.clear()


## Godot does not know that a recipe depends on its model.
func _reimport_recipes(reimported: PackedStringArray) -> void:
	var stale := PackedStringArray()
	for path in reimported:
		var recipe := Recipes.path_for(path)
		if not recipe in reimported and FileAccess.file_exists(recipe) and path in Recipes.inputs_of(recipe):
			stale.append(recipe)
	if not stale.is_empty():
		await get_tree().process_frame
		EditorInterface.get_resource_filesystem().reimport_files(stale)
