extends SceneTree
## Times each way to draw the same crowd: the camera, places and clips of `horde bench`'s scene "field". Nobody walks or
## fades, which would cost the baselines a script for each character.

const Vat := preload("vat.gd")
const SHADOW_DISTANCE := 60.0

var _asset: HordeAsset = load("res://model.crowd.glb")
var _clips := PackedStringArray()
var _transforms: Array[Transform3D] = []
var _phases := PackedFloat32Array()
var _viewport := SubViewport.new()  # so that neither the size of the screen nor copying to it counts


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var count := int(arguments[0]) if arguments.size() > 0 else 10000
	var seconds := float(arguments[1]) if arguments.size() > 1 else 10.0
	await process_frame
	_set_up(count)
	print("%d characters at %s, %s, on %s" % [count, _viewport.size, RenderingServer.get_current_rendering_method(), RenderingServer.get_video_adapter_name()])
	print("%-10s %9s %8s %9s %9s %9s %10s %10s" % ["", "frame ms", "/ Horde", "GPU ms", "CPU ms", "scene ms", "triangles", "in shadows"])
	var horde := 0.0
	for method: String in ["horde", "empty", "vat", "skeletons"]:
		var node: Node = call("_make_" + method)
		_viewport.add_child(node)
		var times := await _time_frames(seconds)
		horde = times.x if method == "horde" else horde
		var seen := _viewport.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
		var casting := _viewport.get_render_info(Viewport.RENDER_INFO_TYPE_SHADOW, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
		print("%-10s %9.2f %8.1f %9.2f %9.2f %9.2f %10d %10d" % [method, times.x, times.x / horde, times.y, times.z, times.w, seen, casting])
		_viewport.get_texture().get_image().save_png("res://.godot/%s.png" % method)
		node.free()
	quit()


func _set_up(count: int) -> void:
	var info := _asset.get_info()
	for clip: String in info.clips:
		if _asset.get_clip(clip).loop and _clips.size() < 3:
			_clips.append(clip)
	var half := sqrt(count) / 2
	seed(1)
	for index in count:
		var basis := Basis(Vector3.UP, randf() * TAU).scaled(Vector3.ONE * 1.8 / info.rest_bounds.size.y)
		_transforms.append(Transform3D(basis, Vector3(randf_range(-half, half), 0, randf_range(-half, half))))
		_phases.append(randf())
	var camera := Camera3D.new()
	camera.fov = 60
	camera.position = Vector3(0, 12, half)
	camera.rotation_degrees.x = -20
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.GRAY * 0.7
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50, 40, 0)
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = SHADOW_DISTANCE
	var ground := MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2.ONE * 2 * half
	for node: Node in [camera, sun, ground]:
		_viewport.add_child(node)
	_viewport.size = Vector2i(1920, 1080)
	_viewport.own_world_3d = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(_viewport)
	# Showing the window can make the CPU wait for the GPU in each frame, as it does on a virtual screen.
	RenderingServer.viewport_attach_to_screen(root.get_viewport_rid(), Rect2(), DisplayServer.INVALID_WINDOW_ID)
	RenderingServer.viewport_set_measure_render_time(_viewport.get_viewport_rid(), true)


## Milliseconds a frame: on the clock; on the GPU, for the viewport; of CPU time on all threads; and before Godot starts
## to draw, which is for scripts, animation and Horde's own work.
func _time_frames(seconds: float) -> Vector4:
	var times := Vector4.ZERO
	for duration: float in [0.0, seconds, seconds]:  # Godot compiles shaders, and then faster ones in the background
		var start := Time.get_ticks_usec()
		var cpu_start := _cpu_microseconds()
		var in_scene := 0
		var on_gpu := 0.0
		var frames := 0
		while frames < 3 or Time.get_ticks_usec() - start < duration * 1e6:
			await process_frame
			in_scene -= Time.get_ticks_usec()
			await RenderingServer.frame_pre_draw  # after the crowd, which connected first
			in_scene += Time.get_ticks_usec()
			await RenderingServer.frame_post_draw
			on_gpu += 1000 * RenderingServer.viewport_get_measured_render_time_gpu(_viewport.get_viewport_rid())
			frames += 1
		_viewport.get_texture().get_image()  # waits for the GPU
		times = Vector4(Time.get_ticks_usec() - start, on_gpu, _cpu_microseconds() - cpu_start, in_scene) / 1000.0 / frames
	return times


## Only Linux tells.
func _cpu_microseconds() -> int:
	if not OS.has_feature("linux"):
		return 0
	var fields := FileAccess.open("/proc/self/stat", FileAccess.READ).get_line().get_slice(") ", 1).split(" ")
	return (int(fields[11]) + int(fields[12])) * 10000


func _make_empty() -> Node:
	return Node.new()


func _make_horde() -> Node:
	var crowd := HordeCrowd.new()
	crowd.asset = _asset
	crowd.shadow_distance = SHADOW_DISTANCE
	for index in _transforms.size():
		crowd.spawn(Vector3.ZERO, {clip = _clips[index % _clips.size()], transform = _transforms[index], phase = _phases[index]})
	return crowd


func _make_vat() -> Node:
	return Vat.new(_clips, _transforms, _phases)


## The model as Godot imports it, with Godot's own mesh levels and culling.
func _make_skeletons() -> Node:
	var scene: PackedScene = load("res://model.glb")
	var all := Node3D.new()
	for index in _transforms.size():
		var character: Node3D = scene.instantiate()
		var player: AnimationPlayer = character.find_child("AnimationPlayer")
		var clip := _clips[index % _clips.size()]
		if index < _clips.size():  # they share it, and each would hear of every change
			player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
		player.autoplay = clip
		player.ready.connect(player.seek.bind(_phases[index] * player.get_animation(clip).length))
		character.transform = _transforms[index]
		all.add_child(character)
	for mesh: MeshInstance3D in all.get_child(0).find_children("", "MeshInstance3D"):
		for surface in mesh.mesh.get_surface_count():
			var material: BaseMaterial3D = mesh.mesh.surface_get_material(surface)
			if material:  # lit as cheaply as the others
				material.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
				material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
				material.metallic_specular = 0
	return all
