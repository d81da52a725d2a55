@tool
extends "test.gd"
## The classes' calls and errors, without drawing.

var _crowd: HordeCrowd


func set_up() -> void:
	_crowd = add_crowd("res://dressed.horde")


func test_imports() -> void:
	var named: HordeAsset = load("res://zombie.crowd.glb")
	check(named.get_info().clips.has("walk") and not named.sprite_data.is_empty(), "a .crowd.glb is baked, with sprites")
	var chosen: HordeAsset = load("res://it's $HOME é.fbx")
	check(is_equal_approx(chosen.get_info().rest_bounds.size.y, 3) and chosen.sprite_data.is_empty(), "an .fbx takes its import options")
	check(load("res://wordy.crowd.gltf") is HordeAsset, "a long report does not block the baker")
	_crowd.set("asset", load("res://level.gltf"))
	refused(false, "not a scene")
	check(load("res://level.gltf") is PackedScene, "another model stays a scene")
	check(is_equal_approx(_crowd.asset.get_clip("walk").duration, 1.2), "a .horde file is imported")
	refused(_crowd.asset.get_clip("fly"), "walk")
	refused(_crowd.asset.get_clip(1 << 32), "out of range")


func test_reference() -> void:
	for name: String in ["HordeAsset", "HordeCrowd", "HordeWorld"]:
		var page := FileAccess.get_file_as_string("res://expected/%s.xml" % name)
		var methods := RegEx.create_from_string('<method name="(\\w+)"').search_all(page)
		check(methods.size() > 0, name + " has a page")
		for method in methods:
			check(ClassDB.class_has_method(name, method.get_string(1), true), method.get_string(1) + " is only in the reference")


func test_properties() -> void:
	var id := _crowd.spawn()
	var turned := Transform3D(Basis(Vector3.RIGHT, 1).scaled_local(Vector3(1, 2, 3)), Vector3(4, 5, 6))
	var values := {
		position = Vector3(1, 2, 3), yaw = 1.0, place = Vector4(3, 2, 1, 0.5), rotation = Quaternion(Vector3.UP, 1), scale = Vector3(1, 2, 3),
		transform = turned, velocity = Vector3(0, 0, 2), turn_rate = 0.5, speed = 2.0, phase = 0.25, tint = Color(1, 0.5, 0.25),
		custom = Vector4(1, 2, 3, 4), layers = 6, aim = Vector2(0.5, 0.25), mute = HordeCrowd.MUTE_ENDS, user = -7, variant = "default",
		motion = PackedFloat32Array([1, 2, 3, 0.5, 0, 0, 1, 0.25]), pieces = PackedStringArray(),
		dyes = PackedColorArray([Color.RED, Color.GREEN, Color.BLUE, Color(0, 0, 0, 0)]),
	}
	for property: String in values:
		check(_crowd.set_value(id, property, values[property]), "sets " + property)
		check(_near(_crowd.get_value(id, property), values[property]), "%s reads back as %s" % [property, _crowd.get_value(id, property)])
		var other := _crowd.spawn()
		check(_crowd.set_many([other], property, _crowd.get_many([id], property)), "sets what get_many gave for " + property)
		check(_near(_crowd.get_value(other, property), values[property]), property + " is copied in bulk")
		other = _crowd.spawn(Vector3.ZERO, {property: values[property]})
		check(_near(_crowd.get_value(other, property), values[property]), property + " is an option of spawn")
	_crowd.set_value(id, "scale", 0)
	check(_crowd.get_value(id, "scale") == Vector3.ZERO, "a scale of 0 is 0")
	_crowd.set_value(id, "scale", 2)
	_crowd.set_value(id, "transform", turned.scaled_local(Vector3.ZERO))
	check(_crowd.get_value(id, "scale") == Vector3.ZERO, "and so is that of a transform")
	refused(_crowd.set_value(id, "colour", 1), "tint")
	refused(_crowd.set_value(id, "position", "here"), "takes Vector3, not String")
	refused(_crowd.set_value(id, "position", null), "takes Vector3")
	refused(_crowd.set_value(id, "position", Vector3(NAN, 0, 0)), "takes numbers")
	refused(_crowd.set_value(id, "pieces", ["hat"]), "hat")
	refused(_crowd.set_value(id, "dyes", [Color.RED, Color.RED, Color.RED, Color.RED, Color.RED]), "up to 4")
	_clear()


func test_bulk() -> void:
	var ids := _crowd.spawn_many([Vector3.LEFT, Vector3.RIGHT], {clip = "walk", yaw = PackedFloat32Array([0.5, 1]), user = [7, 8], velocity = Vector3.BACK})
	check(_crowd.get_many(ids, "user") == PackedInt64Array([7, 8]) and _near(_crowd.get_value(ids[1], "yaw"), 1.0), "one value for each")
	_crowd.advance(2)
	check(_crowd.get_many(ids, "position") == PackedVector3Array([Vector3(-1, 0, 2), Vector3(1, 0, 2)]), "velocities move them")
	refused(_crowd.set_many(ids, "position", PackedVector3Array([Vector3.ONE])), "a list of 2")
	refused(_crowd.set_many(ids, "tint", [Color.RED]), "a list of 2")
	refused(_crowd.spawn_many([Vector3.ZERO], {tint = 1.5}), "tint")
	refused(_crowd.spawn(Vector3.ZERO, {clp = "walk"}), "clp")
	refused(_crowd.remove_many([ids[0], 12345]), "12345")
	check(_crowd.get_count() == 2, "a call that fails changes nothing")
	check(_crowd.spawn_many([], {yaw = PackedFloat32Array(), tint = []}).is_empty() and _crowd.play_many([], "run") and _crowd.remove_many([]), "empty lists")
	check(_crowd.get_many([], "yaw").is_empty() and _crowd.get_socket_many([], "head").is_empty(), "empty results")
	var untyped: Object = _crowd
	check(untyped.call("spawn", Vector3i(1, 2, 3)) > 0 and untyped.call("advance", 1), "an untyped call converts its arguments")
	_clear()
	refused(_crowd.play(ids[0], "run"), str(ids[0]))


func test_playback() -> void:
	var id := _crowd.spawn(Vector3.ZERO, {clip = "idle"})
	var heard := []
	var on_marker := func(who: int, marker: StringName, clip: StringName) -> void: heard.append([who, marker, clip])
	var on_end := func(who: int, clip: StringName) -> void: heard.append([who, clip])
	_crowd.marker_reached.connect(on_marker)
	_crowd.clip_ended.connect(on_end)
	_crowd.add_marker("attack", 1, "late")
	_crowd.add_marker("attack", 1.1, "muted")
	_crowd.mute_marker("muted")
	_crowd.play(id, "attack", {fade = 0.2, next_clip = "idle"})
	_crowd.advance(0.1)
	check(_near(_crowd.get_playback(id).fade, 0.5), "half way through a fade")
	_crowd.advance(1.2)
	check(heard == [[id, &"hit", &"attack"], [id, &"late", &"attack"], [id, &"attack"]], "signals: %s" % [heard])
	check(_crowd.get_playback(id).clip == "idle" and _crowd.get_playback(id, true).is_empty(), "the next clip plays")
	_crowd.play(id, "run", {mask = "upper", speed = 0})
	check(_crowd.get_playback(id, true).clip == "run" and _crowd.get_value(id, "mask_speed") == 0, "a paused clip under a mask")
	check(_crowd.stop_mask(id) and _crowd.get_playback(id, true).is_empty(), "the mask stops")
	_crowd.set_clip_time("idle", 1)
	_crowd.set_clip_speed("idle", 2)
	_crowd.speed_scale = 0.25
	_crowd.advance(1)
	check(_near(_crowd.get_clip_time("idle"), 1.5), "speeds multiply")
	_crowd.speed_scale = 1
	_crowd.speed_scale = NAN
	refused(_crowd.speed_scale != 1, "speed")
	refused(_crowd.play(id, "run", {mode = 9}), "mode")
	refused(_crowd.play(id, "run", {fde = 1}), "fde")
	refused(_crowd.advance(-1), "seconds")
	_crowd.marker_reached.disconnect(on_marker)
	_crowd.clip_ended.disconnect(on_end)
	_clear()


func test_processing() -> void:
	var crowd := add_crowd("res://dressed.horde")
	crowd.process_callback = HordeCrowd.PROCESS_CALLBACK_PHYSICS
	var ids := crowd.spawn_many([Vector3.ZERO, Vector3.ONE], {clip = "die", phase = 0.99})
	var ended := []
	crowd.clip_ended.connect(func(id: int, _clip: StringName) -> void: ended.append(id); crowd.asset = null)
	for step in 10:
		await physics_frame
	check(ended == Array(ids), "it advances by itself, and a handler may take its asset away")
	refused(crowd.spawn(), "has no `asset`")
	crowd.free()


func test_queries() -> void:
	_crowd.free()
	set_up()  # a new crowd's ids rise, as answers do
	var ids := _crowd.spawn_many([Vector3.ZERO, Vector3(3, 0, 0), Vector3(6, 0, 0)], {layers = [1, 2, 1]})
	check(_crowd.within(Vector3.ZERO, 4) == ids.slice(0, 2) and _crowd.within(Vector3.ZERO, 4, {layers = 2}) == ids.slice(1, 2), "within")
	check(_crowd.within(Vector3.ZERO, 4, {layers = 0}).is_empty(), "no layers find nobody")
	check(_crowd.in_box(AABB(Vector3(2, -1, -1), Vector3(9, 2, 2))) == ids.slice(1), "in_box")
	check(_crowd.in_box(AABB(Vector3(-1, 1, -1), Vector3.ONE * 2), {touching = true}) == ids.slice(0, 1), "touching")
	check(_crowd.nearest(Vector3.ZERO, INF, {exclude = [ids[0]]}).id == ids[1] and _crowd.nearest(Vector3(0, 0, 9), 1).is_empty(), "nearest")
	var head := _crowd.get_socket(ids[1], "head").origin
	var hit := _crowd.pick(head + Vector3(0, 0.05, 5), Vector3.FORWARD)
	check(head.y > 1 and hit.id == ids[1] and hit.normal.z > 0 and _crowd.get_bounds(ids[1]).has_point(head), "a ray finds a head")
	check(_near(_crowd.get_socket_many(ids, "head")[12 + 7], head.y), "sockets in a MultiMesh's layout")
	var camera := Camera3D.new()
	refused(_crowd.in_screen_rect(camera, Rect2()), "scene tree")
	root.add_child(camera)
	camera.position = Vector3(3, 2, 10)
	var around := Rect2(camera.unproject_position(Vector3(6, 0, 0)), Vector2.ZERO).grow(2)
	check(_crowd.in_screen_rect(camera, around) == ids.slice(2), "in_screen_rect")
	camera.free()
	var heap := PackedVector3Array()
	heap.resize(2000)
	_crowd.spawn_many(heap)
	check(_crowd.within(Vector3.ZERO, 1).size() == 2001, "a long answer")
	_clear()


func test_attachments_and_saves() -> void:
	var props := add_crowd("res://zombie.crowd.glb")
	var id := _crowd.spawn(Vector3(5, 0, 0), {clip = "walk"})
	var prop := props.spawn()
	_crowd.attach(id, "hand.R", props, prop)
	check(_near(props.get_value(prop, "position"), _crowd.get_socket(id, "hand.R").origin), "a child follows its socket")
	refused(props.save(), "crowd")
	var saved := _crowd.save([props])
	props.detach(prop)
	_clear()
	refused(_crowd.restore(saved.slice(0, -1), [props]), "save")
	refused(_crowd.restore(saved, [_crowd]), "twice")
	check(_crowd.restore(saved, [props]) and _crowd.has(id) and props.get_attachment(prop).crowd == _crowd, "a save comes back")
	props.attach(props.spawn(), 0, null, prop)
	refused(false, "null")
	var parents := add_crowd("res://dressed.horde")
	parents.attach(parents.spawn(), "head", props, prop)
	parents.free()
	check(props.get_attachment(prop).is_empty(), "freeing a parent's node detaches its children")
	props.free()
	_clear()


func test_assets() -> void:
	var crowd := add_crowd("res://dressed.horde")
	var id := crowd.spawn(Vector3.ZERO, {clip = "run"})
	var asset := HordeAsset.new()
	crowd.asset = asset
	refused(crowd.has(id), "empty")
	asset.data = _crowd.asset.data.slice(0, 5000)
	refused(crowd.has(id), "cut short")
	var bytes := _crowd.asset.data
	asset.data = bytes
	bytes.fill(0)
	check(crowd.get_playback(id).clip == "run", "instances outlive a change of asset")
	crowd.set("asset", Resource.new())
	refused(crowd.asset != asset, "takes a HordeAsset")

	var scene := PackedScene.new()
	crowd.quality = 2
	crowd.camera = Camera3D.new()
	crowd.add_child(crowd.camera)
	crowd.camera.owner = crowd
	scene.pack(crowd)
	var copy: HordeCrowd = scene.instantiate()
	check(copy.asset == asset and copy.quality == 2 and copy.camera == copy.get_child(0), "a scene keeps the members")
	copy.free()
	crowd.free()


func test_steering() -> void:
	var crowd := add_crowd("res://zombie.crowd.glb")
	var world := HordeWorld.new()
	world.bounds = Rect2(-10, -10, 20, 20)
	var ids := crowd.spawn_many([Vector3(0, 0, -6), Vector3(5, 0, -6)])
	var goal := world.add_goal(Vector3(5, 0, 0), 0.5)
	var block := world.add_block(Rect2(-2, -1, 4, 2))
	world.move_goal(goal, Vector3(0, 0, 6))
	world.set_heights([1, 1, 1, 1], 2)
	world.add_agents(crowd, ids, {goal = goal, speed = 2.5})
	world.set_speed(crowd, ids, [2.5, 0])
	world.finish_fields()
	var arrivals := []
	world.arrived.connect(func(of: HordeCrowd, id: int, at: int) -> void: arrivals.append([of, id, at]))
	var clips := {}
	for tick in 100:
		world.step(0.1)
		crowd.advance(0.1)
		clips[crowd.get_playback(ids[0]).clip] = true
		check(not world.get_ground(crowd.get_value(ids[0], "position")).blocked, "an agent keeps out of a block")
	check(arrivals == [[crowd, ids[0], goal]] and clips.has("run"), "it runs to its goal: %s" % [arrivals])
	check(world.get_agent(crowd, ids[0]).state == HordeWorld.AGENT_ARRIVED and _near(crowd.get_value(ids[1], "position"), Vector3(5, 1, -6)), "the other holds its place")

	var saves := [crowd.save(), world.save([crowd])]
	world.push(crowd, ids, Vector2(4, 0))
	world.explode(Vector3(5, 0, -7), 3, 4)
	world.step(1)
	check(world.get_agent(crowd, ids[1]).position.x > 5.5 and world.get_agent(crowd, ids[1]).position.z > -5.8, "a push and an explosion")
	check(crowd.restore(saves[0]) and world.get_agent(crowd, ids[1]).is_empty(), "a restored crowd has no agents")
	check(world.restore(saves[1], [crowd]) and _near(world.get_agent(crowd, ids[1]).position.x, 5.0), "a restored world has")
	check(world.lay(crowd, [ids[1]]) and world.get_agent(crowd, ids[1]).is_empty() and world.remove_block(block), "a corpse is no agent")
	check(world.set_goal(crowd, [ids[0]], 0) and world.get_agent(crowd, ids[0]).goal == 0 and world.remove_goal(goal), "goals go")
	refused(world.set_heights([1, 2, 3], 2), "whole rows")
	refused(world.add_agents(crowd, ids, {sped = 1}), "sped")
	world.bounds = Rect2(0, 0, 1, 1)
	refused(world.bounds.size.x == 1, "before")
	crowd.free()
	check(world.step(1), "a world outlives a crowd")
	var survivor := _crowd.spawn()
	check(world.add_agents(_crowd, [survivor]) and world.remove_agents(_crowd, [survivor]), "and steers another")
	world.free()
	_crowd.asset = null


func test_freed_nodes() -> void:
	var world := HordeWorld.new()
	var crowd := add_crowd("res://dressed.horde")
	var ids := crowd.spawn_many([Vector3.LEFT, Vector3.RIGHT])
	world.add_agents(crowd, ids, {goal = world.add_goal(Vector3.ZERO, 3)})
	world.finish_fields()
	var heard := []
	world.arrived.connect(func(of: HordeCrowd, id: int, _goal: int) -> void: heard.append(id); of.free())
	world.step(1)
	check(heard.size() == 1, "a crowd that a handler freed gets no more signals")

	crowd = HordeCrowd.new()
	crowd.free()
	var heir := add_crowd("res://dressed.horde")  # which is likely to get the same address
	refused(world.remove_agents(crowd, PackedInt64Array()), "freed")  # with every type known, GDScript would pass only that
	heir.free()

	var other := HordeWorld.new()
	other.bounds = Rect2(0, 0, 8, 8)
	check(world.restore(other.save([]), []) and world.bounds == other.bounds, "a world takes the bounds of a save")
	other.free()
	world.free()


func test_demo() -> void:
	var demo: Node3D = load("res://siege.tscn").instantiate()
	demo.count = 50
	root.add_child(demo)
	var zombies: HordeCrowd = demo.zombies
	var victim := zombies.get_ids()[0]
	demo.burn(zombies.get_value(victim, "position"))
	for second in 150:
		demo.world.step(1)
		zombies.advance(1)
	check(not zombies.has(victim) and zombies.within(demo.lantern.position, 10).size() == 50, "all reach the lantern, and those that rose too")
	demo.free()


func _clear() -> void:
	_crowd.remove_many(_crowd.get_ids())


## Equal, but for Horde's rounding.
func _near(got: Variant, wanted: Variant) -> bool:
	if typeof(got) != typeof(wanted):
		return false
	var numbers := RegEx.create_from_string("(?<![A-Za-z\\d])-?[\\d.]+(e[-+]?\\d+)?")
	var first := numbers.search_all(var_to_str(got))
	var second := numbers.search_all(var_to_str(wanted))
	for index in mini(first.size(), second.size()):
		if absf(float(first[index].get_string()) - float(second[index].get_string())) > 0.01:
			return false
	return first.size() == second.size() and (got == wanted or not first.is_empty())
