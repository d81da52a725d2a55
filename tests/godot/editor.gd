@tool
extends "test.gd"
## Opens the demo in the editor, whose viewport must show the crowd's preview.


func test_preview() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning() or EditorInterface.get_edited_scene_root() == null:
		await process_frame
	_forgive_progress_dialog()
	EditorInterface.set_main_screen_editor("3D")
	var crowd: HordeCrowd = EditorInterface.get_edited_scene_root().get_node("Zombies")
	var shown := await _draw()
	check(crowd.get_count() == 25 and crowd.get_statistics().drawn == 25, "the preview has its count")
	crowd.preview_count = 0
	var empty := await _draw()
	check(crowd.get_count() == 0 and shown.compute_image_metrics(empty, false).root_mean_squared > 5, "the preview shows")


func test_plain_model() -> void:
	var crowd: HordeCrowd = EditorInterface.get_edited_scene_root().get_node("Zombies")
	var before := crowd.asset
	crowd.preview_clip = ""
	await _drop(crowd, "res://level.tscn")
	refused(crowd.asset != before, "cannot bake res://level.tscn")
	await _drop(crowd, "res://plain.gltf")
	check(crowd.asset.resource_path == "res://plain.crowd.json" and crowd.asset.get_info().triangles == 2, "a model becomes the asset")
	check(load("res://plain.gltf") is PackedScene, "and stays a scene")
	var histories := EditorInterface.get_editor_undo_redo()
	var history := histories.get_history_undo_redo(histories.get_object_history_id(crowd))
	check(history.undo() and crowd.asset == before and history.redo(), "it can be undone")

	var larger := FileAccess.get_file_as_string("res://plain.gltf").replace('{"mesh": 0}', '{"mesh": 0, "scale": [3, 3, 3]}')
	FileAccess.open("res://plain.gltf", FileAccess.WRITE).store_string(larger)
	EditorInterface.get_resource_filesystem().reimport_files(["res://plain.gltf"])
	await EditorInterface.get_resource_filesystem().resources_reimported
	await process_frame
	check(is_equal_approx(crowd.asset.get_info().size, 3), "the asset follows its model")
	_forgive_progress_dialog()


## Godot's own errors, when the editor runs under a script.
func _forgive_progress_dialog() -> void:
	_errors.messages.assign(_errors.messages.filter(func(message: String) -> bool: return not "current_window" in message))


## Does what the inspector's picker does when a file is dropped on Asset.
func _drop(crowd: HordeCrowd, path: String) -> void:
	EditorInterface.inspect_object(crowd)
	await process_frame
	for property: EditorProperty in EditorInterface.get_inspector().find_children("", "EditorProperty", true, false):
		if property.get_edited_property() == "asset":
			var picker: EditorResourcePicker = property.get("picker")
			check("PackedScene" in picker.get_allowed_types(), "Asset takes a scene")
			picker.resource_changed.emit(load(path))
	var deadline := Time.get_ticks_msec() + 60000
	var before := crowd.asset
	while crowd.asset == before and _errors.messages.is_empty() and Time.get_ticks_msec() < deadline:
		await process_frame
		_forgive_progress_dialog()


func _draw() -> Image:
	for frame in 2:
		await process_frame
		RenderingServer.force_draw()
	return EditorInterface.get_editor_viewport_3d().get_texture().get_image()
