@tool
extends EditorInspectorPlugin
## Lets a HordeCrowd's Asset take a model that is imported as a scene.

const Recipes := preload("recipes.gd")


class AssetProperty:
	extends EditorProperty
	var picker := EditorResourcePicker.new()

	func _init() -> void:
		picker.base_type = "HordeAsset,PackedScene"
		add_child(picker)

	func _update_property() -> void:
		picker.edited_resource = get_edited_object().get(get_edited_property())

	func _set_read_only(locked: bool) -> void:
		picker.editable = not locked


func _can_handle(object: Object) -> bool:
	return object is HordeCrowd


func _parse_property(object: Object, _type: Variant.Type, name: String, _hint: PropertyHint, _hint_text: String, _usage: int, _wide: bool) -> bool:
	if name != "asset":
		return false
	var property := AssetProperty.new()
	property.picker.resource_changed.connect(_choose.bind(object, property))
	add_property_editor(name, property)
	return true


func _choose(resource: Resource, crowd: HordeCrowd, property: AssetProperty) -> void:
	if resource is PackedScene:
		property.update_property()
		# An import may rebuild the inspector, so it waits until the picker has finished with the drop.
		await property.get_tree().process_frame
		resource = Recipes.asset_for(resource.resource_path)
		if resource == null or not is_instance_valid(crowd):
			return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set asset", UndoRedo.MERGE_DISABLE, crowd)
	history.add_do_property(crowd, "asset", resource)
	history.add_undo_property(crowd, "asset", crowd.asset)
	history.commit_action()
