@tool
extends "test.gd"
## Opens the demo in the editor, whose viewport must show the crowd's preview.


func test_preview() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning() or EditorInterface.get_edited_scene_root() == null:
		await process_frame
	_errors.messages.assign(_errors.messages.filter(func(message: String) -> bool: return not "current_window" in message))  # Godot's own, as it starts under a script
	EditorInterface.set_main_screen_editor("3D")
	var crowd: HordeCrowd = EditorInterface.get_edited_scene_root().get_node("Zombies")
	var shown := await _draw()
	check(crowd.get_count() == 25 and crowd.get_statistics().drawn == 25, "the preview has its count")
	crowd.preview_count = 0
	var empty := await _draw()
	check(crowd.get_count() == 0 and shown.compute_image_metrics(empty, false).root_mean_squared > 5, "the preview shows")


func _draw() -> Image:
	for frame in 2:
		await process_frame
		RenderingServer.force_draw()
	return EditorInterface.get_editor_viewport_3d().get_texture().get_image()
