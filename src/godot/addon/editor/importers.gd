@tool
extends Node
## Adds Horde's importers. The extension makes this a child of its EditorPlugin.

const Importer := preload("importer.gd")
const MODELS: Array[String] = ["glb", "gltf", "fbx", "dae", "iqm", "vrm"]

var _importers: Array[EditorImportPlugin] = []


func _enter_tree() -> void:
	# A model stays a scene unless it is named or set otherwise, since most of a project's are not crowds.
	var named := PackedStringArray(MODELS.map(func(extension: String) -> String: return "crowd." + extension))
	_importers = [
		Importer.new("horde.asset", "Horde Asset", ["horde"], 1.0),
		Importer.new("horde.model", "Horde Asset", MODELS, 0.5),
		Importer.new("horde.crowd", "Horde Asset (by its name)", named, 2.0),
	]
	for importer in _importers:
		(get_parent() as EditorPlugin).add_import_plugin(importer)


func _exit_tree() -> void:
	for importer in _importers:
		(get_parent() as EditorPlugin).remove_import_plugin(importer)
	_importers.clear()
