@tool
extends RefCounted
## Runs `horde bake`. It is a program of its own so that a game ships none of the importers' libraries.

const Recipes := preload("recipes.gd")
const NAMES := "4:"  # an array of TYPE_STRING
const FILES := "4/44:"  # the same, with PROPERTY_HINT_FILE_PATH
## Those from "height" to "mask" are named after their flags.
const OPTIONS: Array[Dictionary] = [
	{name = "height", default_value = 0.0, property_hint = PROPERTY_HINT_RANGE, hint_string = "0,10,0.01,or_greater,suffix:m"},
	{name = "turn", default_value = 0.0, property_hint = PROPERTY_HINT_RANGE, hint_string = "-360,360,1,degrees"},
	{name = "socket", default_value = [], property_hint = PROPERTY_HINT_TYPE_STRING, hint_string = NAMES},
	{name = "piece", default_value = [], property_hint = PROPERTY_HINT_TYPE_STRING, hint_string = NAMES},
	{name = "dye", default_value = [], property_hint = PROPERTY_HINT_TYPE_STRING, hint_string = NAMES},
	{name = "mask", default_value = [], property_hint = PROPERTY_HINT_TYPE_STRING, hint_string = NAMES},
	{name = "clip_files", default_value = [], property_hint = PROPERTY_HINT_TYPE_STRING, hint_string = FILES},
]
## For a file that is not itself a recipe.
const RECIPE_OPTION := {name = "recipe", default_value = "", property_hint = PROPERTY_HINT_FILE_PATH, hint_string = "*.json"}


## Takes a model or a recipe. Returns the bytes of a .horde file, or reports why not and returns none.
static func bake(model: String, options: Dictionary, scratch: String) -> PackedByteArray:
	var pipes := OS.execute_with_pipe(_program(), _arguments(model, options, scratch))
	if pipes.is_empty():
		push_error("Horde cannot run its baker, %s." % _program())
		return []
	var reader := Thread.new()  # or else the baker would wait for ever once its report had filled that pipe
	reader.start(_read_all.bind(pipes.stdio))
	var messages := _read_all(pipes.stderr)
	reader.wait_to_finish()
	while OS.is_process_running(pipes.pid):
		OS.delay_msec(1)
	if OS.get_process_exit_code(pipes.pid) != 0:
		push_error("Horde could not bake %s: %s" % [model, messages if messages else "%s did not run." % _program()])
		return []
	if messages:
		push_warning("%s: %s" % [model, messages])
	var bytes := FileAccess.get_file_as_bytes(scratch)
	DirAccess.remove_absolute(scratch)
	return bytes


static func _arguments(model: String, options: Dictionary, output: String) -> PackedStringArray:
	var arguments: PackedStringArray = ["bake", "-o", ProjectSettings.globalize_path(output)]
	for flag: String in ["height", "turn"]:
		if options[flag] != 0.0:
			arguments.append("--%s=%s" % [flag, options[flag]])
	for flag: String in ["socket", "piece", "dye", "mask"]:
		for value: String in options[flag]:
			arguments.append("--%s=%s" % [flag, value])
	var recipe: String = model if model.get_extension() == "json" else options.recipe
	if recipe:
		arguments.append("--recipe=" + ProjectSettings.globalize_path(recipe))
	var inputs := Recipes.inputs_of(model) if recipe == model else PackedStringArray([model])
	for path in inputs + PackedStringArray(options.clip_files):
		arguments.append(ProjectSettings.globalize_path(path))
	return arguments


## The addon's own, or else one on the PATH.
static func _program() -> String:
	var name := "horde.exe" if OS.has_feature("windows") else "horde"
	var platform := "%s-%s" % [OS.get_name().to_lower(), Engine.get_architecture_name()]
	var folder := (new().get_script() as Script).resource_path.get_base_dir().get_base_dir()
	var path := ProjectSettings.globalize_path(folder.path_join(platform).path_join("baker").path_join(name))
	if not FileAccess.file_exists(path):
		return name
	if not OS.has_feature("windows"):  # Godot's own unzipping drops the mode
		FileAccess.set_unix_permissions(path, FileAccess.get_unix_permissions(path) | FileAccess.UNIX_EXECUTE_OWNER)
	return path


static func _read_all(pipe: FileAccess) -> String:
	var bytes := PackedByteArray()
	var more := pipe.get_buffer(4096)
	while not more.is_empty():
		bytes.append_array(more)
		more = pipe.get_buffer(4096)
	return bytes.get_string_from_utf8().strip_edges()
