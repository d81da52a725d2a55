@tool
extends "test.gd"
## Draws the scenes of pictures.lua, and compares them with OpenGL's pictures of those.

const BACKGROUND := Color.BLUE

var _folder := OS.get_cmdline_user_args()[0]  # has OpenGL's pictures, and gets Godot's
var _camera := Camera3D.new()
var _sun := DirectionalLight3D.new()
var _ground := MeshInstance3D.new()
var _environment := Environment.new()


func set_up() -> void:
	_environment.background_mode = Environment.BG_COLOR
	_environment.background_color = BACKGROUND
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_environment.ambient_light_color = Color.WHITE
	_environment.ambient_light_energy = 0.3
	_environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	_camera.environment = _environment
	_sun.light_energy = 0.7
	_sun.layers = 3
	_sun.directional_shadow_max_distance = 30
	_ground.mesh = PlaneMesh.new()
	_ground.mesh.size = Vector2(400, 400)
	_ground.visible = false
	for node: Node in [_camera, _sun, _ground]:
		root.add_child(node)
	_sun.look_at_from_position(Vector3(2, 3, 2), Vector3.ZERO)


func test_field() -> void:
	var crowd := _add_field()
	var plain := await _compare("field")
	var statistics := crowd.get_statistics()
	check(statistics.sprites > 200 and statistics.drawn > statistics.sprites + 50 and statistics.drawn < 1600, "culling and levels: %s" % statistics)

	# Moving the node and the camera together changes nothing.
	var moved := Transform3D(Basis(Vector3.UP, 2.0).scaled(Vector3.ONE * 3), Vector3(30, 4, -9))
	var eye := _camera.transform
	var sun := _sun.transform
	crowd.transform = moved
	_camera.transform = (moved * eye).orthonormalized()
	_sun.transform = (moved * sun).orthonormalized()
	_expect_below(_fraction(_differences(await _draw("moved"), plain, 0.1)), 0.01, "pixels changed by moving the node")
	_sun.transform = sun

	crowd.visible = false
	check(_covered(await _draw("hidden")).count(1) == 0, "a hidden node still shows")
	crowd.visible = true
	root.remove_child(crowd)
	check(_covered(await _draw("removed")).count(1) == 0, "a node outside the tree still shows")
	root.add_child(crowd)
	check(_covered(await _draw("added")).count(1) > 10000, "a node that came back does not show")
	crowd.free()
	check(_covered(await _draw("freed")).count(1) == 0, "a freed node still shows")


func test_fog() -> void:
	var crowd := _add_field()
	var clear := _covered(await _draw("clear")).count(1)
	_environment.fog_enabled = true
	_environment.fog_light_color = BACKGROUND
	_environment.fog_density = 0.3
	_expect_below(_covered(await _draw("fog")).count(1) / float(clear), 0.5, "the crowd left in fog")
	_environment.fog_enabled = false
	crowd.free()


func test_shadows() -> void:
	var crowd := _add_field()
	_ground.visible = true
	_sun.shadow_enabled = true
	crowd.cast_shadows = false
	var unshadowed := await _draw("ground")
	crowd.cast_shadows = true
	var own := _differences(await _draw("shadows"), unshadowed, 0.1)
	var expected := _differences(_expected("field-shadows"), _expected("field-ground"), 0.1)
	_expect_below(_mismatch(own, expected), 0.35, "shadowed pixels that differ from OpenGL's")

	var roof := MeshInstance3D.new()
	roof.mesh = BoxMesh.new()
	roof.mesh.size = Vector3(200, 1, 200)
	roof.position.y = 8
	roof.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	_ground.visible = false
	crowd.cast_shadows = false
	var lit := await _draw("lit")
	root.add_child(roof)
	var darkened := _differences(await _draw("roofed"), lit, 0.04).count(1)
	_expect_below(1 - darkened / float(_covered(lit).count(1)), 0.6, "the crowd that a roof leaves as it was")
	_sun.shadow_enabled = false
	roof.free()
	crowd.free()


func test_material() -> void:
	var crowd := _add_field()
	var plain := _covered(await _draw("plain"))
	crowd.material = ShaderMaterial.new()
	crowd.material.shader = load("res://paint.gdshader")
	for color: Color in [Color.RED, Color.GREEN]:
		crowd.material.set_shader_parameter("paint", color)
		var painted := await _draw("painted")
		var flat := Image.create_empty(painted.get_width(), painted.get_height(), false, Image.FORMAT_RGB8)
		flat.fill(color)
		_expect_below(_mismatch(_differences(painted, flat, 0.1), _inverted(plain)), 0.01, "pixels without the material's paint")
	crowd.set_many(crowd.get_ids(), "custom", Vector4(1, 0, 0, 0))
	check(_covered(await _draw("discarded")).count(1) == 0, "the material's discard leaves pixels")
	crowd.free()


func test_shader_kinds() -> void:
	var crowd := _add_field()
	crowd.cast_shadows = false
	crowd.transform = Transform3D(Basis(Vector3.UP, 0.3), Vector3(2, 0, 1))
	var plain := _covered(await _draw("plain"))
	var red := Image.create_empty(root.size.x, root.size.y, false, Image.FORMAT_RGB8)
	red.fill(Color.RED)
	var texture := VisualShaderNodeTexture.new()
	texture.texture = ImageTexture.create_from_image(red)
	var shader := VisualShader.new()
	shader.set("flags/unshaded", true)
	shader.set("flags/world_vertex_coords", true)
	shader.add_node(VisualShader.TYPE_FRAGMENT, texture, Vector2.ZERO, 2)
	shader.connect_nodes(VisualShader.TYPE_FRAGMENT, 2, 0, VisualShader.NODE_ID_OUTPUT, 0)
	crowd.material = ShaderMaterial.new()
	crowd.material.shader = shader
	check("world_vertex_coords" in shader.code, "the shader is not in world coordinates")
	_expect_below(_mismatch(_differences(await _draw("visual"), red, 0.1), _inverted(plain)), 0.01, "pixels without a VisualShader's texture")
	crowd.free()


## The interface is stretched, and the scene has the same pixels.
func test_stretch() -> void:
	var crowd := _add_field()
	await _draw("plain")
	var plain: int = crowd.get_statistics().triangles
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	root.content_scale_size = root.size / 3.0
	await _draw("stretched")
	check(crowd.get_statistics().triangles == plain, "stretching changes the levels")
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	crowd.free()


func test_second_camera() -> void:
	var crowd := _add_field()
	var plain := await _draw("plain")
	var other := SubViewport.new()
	other.size = root.size
	other.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var second: Camera3D = _camera.duplicate()
	second.cull_mask = 2
	other.add_child(second)
	root.add_child(other)
	crowd.add_camera(second, 2)
	_camera.rotate_y(PI)
	await _draw("turned")
	_expect_below(_fraction(_differences(_picture_of(other), plain, 0.1)), 0.01, "pixels changed in a second camera")
	other.free()
	await _draw("without")
	crowd.free()


## Bones, a mask, an aim, a dye, a mirror, a tint, a turn, a fade, and attachments that store bones and vertices.
func test_features() -> void:
	var crowd := add_crowd("res://dressed.horde")
	var ids: Array[int] = []
	for index in 4:
		ids.append(crowd.spawn(Vector3(index * 1.2 - 1.8, 0, 0), {clip = "walk", yaw = 0.4, phase = index / 4.0}))
	crowd.play(ids[0], "attack", {mask = "upper"})
	crowd.set_value(ids[0], "aim", Vector2(0.6, 0.3))
	crowd.set_value(ids[1], "dyes", [Color.RED])
	crowd.set_value(ids[1], "scale", Vector3(-1, 1, 1))
	crowd.set_value(ids[2], "tint", Color.CYAN)
	crowd.set_value(ids[2], "motion", PackedFloat32Array([0.6, 0, 0, 0, 0, 0, 1, 2]))
	crowd.play(ids[3], "die", {fade = 1})
	var rider_assets := {ids[0]: "res://dressed.horde", ids[3]: "res://zombie.crowd.glb"}
	for parent: int in rider_assets:
		var riders := add_crowd(rider_assets[parent], crowd)
		var rider := riders.spawn(Vector3.ZERO, {clip = "run"})
		crowd.attach(parent, "hand.R", riders, rider)
		riders.set_value(rider, "scale", 0.4)
	for each: HordeCrowd in [crowd] + crowd.get_children():
		each.advance(0.5)
		each.cast_shadows = false
	_look(Vector3(0, 3, 4), Vector3(0, 0.9, 0), 35)
	await _compare("features")
	crowd.free()


## A compressed colour texture and normal map, from both sides.
func test_textures() -> void:
	var crowd := add_crowd("res://card.horde")
	crowd.cast_shadows = false
	crowd.spawn(Vector3(-0.6, 0, 0), {yaw = 0.3})
	crowd.spawn(Vector3(0.6, 0, 0), {yaw = 3})
	_look(Vector3(0, 1.4, 2), Vector3(0, 0.5, 0), 35)
	await _compare("textures")
	crowd.free()


## Pieces and dyes, on meshes and on sprites.
func test_variety() -> void:
	var crowd := add_crowd("res://varied.horde")
	crowd.cast_shadows = false
	for index in 400:
		@warning_ignore("integer_division")
		crowd.spawn(Vector3((index % 20 - 9.5) * 2, 0, -4 * (index / 20)), {pieces = [index % 6], dyes = [Color(index % 2, 1, 0)]})
	crowd.advance(0.5)
	check(crowd.get_value(crowd.get_ids()[1], "pieces") == PackedStringArray(["hat"]), "pieces read back by name")
	_look(Vector3(0, 5, 5), Vector3(0, 0, -6), 45)
	await _compare("variety")
	check(crowd.get_statistics().sprites > 100, "the far ones are sprites")
	crowd.free()


func test_manual() -> void:
	var example: HordeCrowd = load("res://manual.gd").new()
	example.asset = load("res://recipe.crowd.json")
	root.add_child(example)
	_look(Vector3(0, 2, 5), Vector3.ZERO, 60)
	var first := await _draw("manual")
	await create_timer(0.3).timeout
	check(_covered(first).count(1) > 5000 and _differences(first, await _draw("later"), 0.1).count(1) > 1000, "the manual's crowd walks")
	example.free()


func _add_field() -> HordeCrowd:
	var crowd := add_crowd("res://zombie.crowd.glb")
	crowd.shadow_distance = 30
	for index in 1600:
		@warning_ignore("integer_division")
		crowd.spawn(Vector3((index % 40 - 19.5) * 2, 0, -2 * (index / 40)), {clip = index % 3, yaw = index, phase = index % 7 / 7.0})
	crowd.advance(0.5)
	_look(Vector3(0, 5, 5), Vector3(0, 0, -6), 45)
	return crowd


func _look(eye: Vector3, target: Vector3, field_of_view: float) -> void:
	_camera.fov = field_of_view
	_camera.look_at_from_position(eye, target)


func _picture_of(viewport: Viewport) -> Image:
	var picture := viewport.get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	return picture


func _draw(name: String) -> Image:
	await process_frame
	await RenderingServer.frame_post_draw
	var picture := _picture_of(root)
	picture.save_png(_folder.path_join("%s-%s.png" % [RenderingServer.get_current_rendering_method(), name]))
	return picture


func _expected(name: String) -> Image:
	var picture := Image.load_from_file(_folder.path_join(name + ".png"))
	picture.convert(Image.FORMAT_RGB8)
	return picture


func _compare(name: String) -> Image:
	var picture := await _draw(name)
	var covered := _covered(_expected(name)).count(1)
	check(covered > 5000, "OpenGL's picture of %s is nearly empty" % name)
	_expect_below(_differences(picture, _expected(name), 0.05).count(1) / float(covered), 0.02, "the pixels of %s that differ from OpenGL's" % name)
	return picture


func _expect_below(fraction: float, limit: float, what: String) -> void:
	print("%s: %.2f%%" % [what, 100 * fraction])
	check(fraction < limit, what)


## For each pixel, 1 if any channel differs by more than the tolerance.
func _differences(first: Image, second: Image, tolerance: float) -> PackedByteArray:
	var a := first.get_data()
	var b := second.get_data()
	var most := int(tolerance * 255)
	var mask := PackedByteArray()
	for at in range(0, a.size(), 3):
		mask.append(int(absi(a[at] - b[at]) > most or absi(a[at + 1] - b[at + 1]) > most or absi(a[at + 2] - b[at + 2]) > most))
	return mask


func _covered(picture: Image) -> PackedByteArray:
	var empty := Image.create_empty(picture.get_width(), picture.get_height(), false, Image.FORMAT_RGB8)
	empty.fill(BACKGROUND)
	return _differences(picture, empty, 0.1)


func _inverted(mask: PackedByteArray) -> PackedByteArray:
	return PackedByteArray(Array(mask).map(func(bit: int) -> int: return 1 - bit))


func _fraction(mask: PackedByteArray) -> float:
	return mask.count(1) / float(mask.size())


## Of the pixels that are in either mask, the fraction that are not in both.
func _mismatch(first: PackedByteArray, second: PackedByteArray) -> float:
	var either := 0
	var one := 0
	for at in first.size():
		either += first[at] | second[at]
		one += first[at] ^ second[at]
	return one / float(either) if either > 0 else 1.0
