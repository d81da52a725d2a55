extends MultiMeshInstance3D
## The baseline: one MultiMesh with half-float textures, which are made from what `horde export --to vat` wrote.

var _materials: Array[ShaderMaterial] = []
var _seconds := 0.0
var _export: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://vat/model-vat.json"))
var _cell := Vector2i(_export.cell_size[0], _export.cell_size[1])


func _init(clips: PackedStringArray, transforms: Array[Transform3D], phases: PackedFloat32Array) -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	multimesh.use_colors = true  # or else the Compatibility renderer blackens the vertices' own
	multimesh.mesh = _make_mesh(_make_uniforms(clips))
	multimesh.instance_count = transforms.size()
	for index in transforms.size():
		multimesh.set_instance_transform(index, transforms[index])
		multimesh.set_instance_color(index, Color.WHITE)
		multimesh.set_instance_custom_data(index, Color(index % clips.size(), phases[index], 0))


func _process(delta: float) -> void:
	_seconds += delta
	for material in _materials:
		material.set_shader_parameter("seconds", _seconds)


func _make_uniforms(names: PackedStringArray) -> Dictionary[String, Variant]:
	var clips: Array = _export.clips.filter(func(clip: Dictionary) -> bool: return clip.name in names)
	var rows: int = clips.reduce(func(sum: int, clip: Dictionary) -> int: return sum + int(clip.frames), 0)
	var positions := Image.create_empty(_cell.x * _cell.y, rows, false, Image.FORMAT_RGBAH)
	var normals: Image = positions.duplicate()
	var low := Color(_export.position_min[0], _export.position_min[1], _export.position_min[2])
	var span := Color(_export.position_max[0], _export.position_max[1], _export.position_max[2]) - low
	var ranges := PackedVector3Array()
	var row := 0
	for clip: Dictionary in clips:
		var page: Dictionary[String, Image] = {}
		for key: String in ["high", "low", "normal"]:
			page[key] = Image.new()
			page[key].load_png_from_buffer(FileAccess.get_file_as_bytes("res://vat/" + _export.pages[clip.page][key]))
		ranges.append(Vector3(row, clip.frames - 1, clip.duration))
		for frame in range(int(clip.first_frame), int(clip.first_frame + clip.frames)):
			for vertex in positions.get_width():
				var at := _wrap(frame, _export.cells_across) * _cell + _wrap(vertex, _cell.x)
				positions.set_pixel(vertex, row, low + span * (page.high.get_pixelv(at) * 256 + page.low.get_pixelv(at)) / 257)
				normals.set_pixel(vertex, row, page.normal.get_pixelv(at) * 2 - Color.WHITE)
			row += 1
	return {positions = ImageTexture.create_from_image(positions), normals = ImageTexture.create_from_image(normals), clips = ranges}


func _make_mesh(uniforms: Dictionary[String, Variant]) -> ArrayMesh:
	var state := GLTFState.new()
	state.handle_binary_image_mode = GLTFState.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
	GLTFDocument.new().append_from_buffer(FileAccess.get_file_as_bytes("res://vat/" + _export.mesh), "", state)
	var source := state.get_meshes()[0].mesh
	var mesh := ArrayMesh.new()
	for surface in source.get_surface_count():
		var arrays := source.get_surface_arrays(surface)
		var lookups: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV2]
		for index in lookups.size():
			var texel := Vector2i(lookups[index] * Vector2(_export.texture_size[0], _export.texture_size[1]))
			lookups[index] = Vector2(texel.y * _cell.x + texel.x, 0)
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		var own: BaseMaterial3D = source.get_surface_material(surface)
		var material := ShaderMaterial.new()
		material.shader = preload("vat.gdshader")
		uniforms.merge({base = own.albedo_texture, base_color = own.albedo_color, emissive = own.emission_texture}, true)
		for key in uniforms:
			material.set_shader_parameter(key, uniforms[key])
		mesh.surface_set_material(surface, material)
		_materials.append(material)
	return mesh


func _wrap(index: int, width: int) -> Vector2i:
	@warning_ignore("integer_division")
	return Vector2i(index % width, index / width)
