extends SceneTree
## For scripts/lint: compiles the scripts that it is given, with each of Godot's warnings as an error.

const WARNINGS := "debug/gdscript/warnings/"
const WARN := 1
const ERROR := 2


class Errors:
	extends Logger
	var count := 0

	func _log_error(_function: String, _file: String, _line: int, _code: String, _rationale: String, _notify: bool, _type: int, _traces: Array[ScriptBacktrace]) -> void:
		count += 1


func _initialize() -> void:
	for setting in ProjectSettings.get_property_list():
		var name: String = setting.name
		if name.begins_with(WARNINGS) and is_same(ProjectSettings.get_setting(name), WARN):
			ProjectSettings.set_setting(name, ERROR)
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", ERROR)
	await ProjectSettings.settings_changed
	var errors := Errors.new()
	OS.add_logger(errors)
	for path in OS.get_cmdline_user_args():
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	OS.remove_logger(errors)
	quit(mini(errors.count, 1))
