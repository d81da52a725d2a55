extends Node3D
## Zombies chase the lantern, which follows the mouse. A click burns those near it, and others rise in their place.

@export var count := 10000

@onready var zombies: HordeCrowd = $Zombies
@onready var world: HordeWorld = $World
@onready var lantern: OmniLight3D = $Lantern
@onready var goal := world.add_goal(lantern.position, 1.0)


func _ready() -> void:
	for wall: MeshInstance3D in $Walls.get_children():
		var box := wall.transform * wall.get_aabb()
		world.add_block(Rect2(box.position.x, box.position.z, box.size.x, box.size.z))
	var places := PackedVector3Array()
	var phases := PackedFloat32Array()
	for index in count:
		places.append(_far_place())
		phases.append(randf())
	chase(zombies.spawn_many(places, {clip = "walk", phase = phases}))
	world.finish_fields()
	world.arrived.connect(_on_arrived)
	zombies.clip_ended.connect(_on_clip_ended)


func _process(_delta: float) -> void:
	$Help.text = "%d zombies at %d fps. Move the lantern, and click to burn." % [zombies.get_count(), Engine.get_frames_per_second()]


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		var camera: Camera3D = $Camera
		var hit: Variant = Plane.PLANE_XZ.intersects_ray(camera.project_ray_origin(event.position), camera.project_ray_normal(event.position))
		if hit != null and world.bounds.has_point(Vector2(hit.x, hit.z)):
			lantern.position = Vector3(hit.x, lantern.position.y, hit.z)
			world.move_goal(goal, hit)
			if event.is_pressed():
				burn(hit)


func chase(ids: PackedInt64Array) -> void:
	world.add_agents(zombies, ids, {goal = goal, speed = 1.3})


func burn(center: Vector3) -> void:
	var victims := zombies.within(center, 3.0, {layers = 1})
	world.lay(zombies, victims)
	world.explode(center, 6.0, 10.0)
	zombies.play_many(victims, "die", {fade = 0.1})
	zombies.set_many(victims, "custom", Vector4(1, 0, 0, 0))  # for scorch.gdshader
	zombies.set_many(victims, "layers", 2)  # so that the next click passes them over


func _on_arrived(_crowd: HordeCrowd, id: int, _goal: int) -> void:
	zombies.play(id, "attack", {fade = 0.15, next_clip = "idle", next_fade = 0.2})


func _on_clip_ended(id: int, clip: StringName) -> void:
	if clip == "die":
		zombies.remove(id)
		zombies.spawn(_far_place(), {clip = "rise", layers = 2})
	elif clip == "rise":
		zombies.set_value(id, "layers", 1)
		chase([id])


func _far_place() -> Vector3:
	return Vector3(randf_range(-70, 70), 0, randf_range(-130, -8))
