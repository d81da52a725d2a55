@tool
extends SceneTree
## What the test scripts share. An error that no check expected fails the run.
## With HORDE_TEST=NAME, only the functions that start with test_NAME run.


class Errors:
	extends Logger
	var messages: Array[String] = []

	func _log_error(_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool, type: int, _traces: Array[ScriptBacktrace]) -> void:
		if type != ERROR_TYPE_WARNING:
			messages.append(code + rationale)


var _errors := Errors.new()
var _failures := 0
var _checks := 0


func _initialize() -> void:
	OS.add_logger(_errors)
	await process_frame
	set_up()
	for method in get_method_list():
		if method.name.begins_with("test_" + OS.get_environment("HORDE_TEST")):
			await call(method.name)
			check(_errors.messages.is_empty(), "%s reported %s" % [method.name, _errors.messages])
			_errors.messages.clear()
	OS.remove_logger(_errors)
	print("%d checks, %d failed" % [_checks, _failures])
	quit(1 if _failures > 0 or _checks == 0 else 0)


func set_up() -> void:
	pass


func check(passed: bool, what: String) -> void:
	_checks += 1
	if not passed:
		_failures += 1
		print("FAILED: ", what)


## Checks that the last call reported one error, with these words, and returned an empty value.
func refused(result: Variant, words: String) -> void:
	var messages := _errors.messages
	check(not result and messages.size() == 1 and words in messages[0], "expected an error about '%s', got %s and %s" % [words, result, messages])
	messages.clear()


## A crowd that advances only when it is told to.
func add_crowd(path: String, parent: Node = root) -> HordeCrowd:
	var crowd := HordeCrowd.new()
	crowd.asset = load(path)
	crowd.process_callback = HordeCrowd.PROCESS_CALLBACK_MANUAL
	parent.add_child(crowd)
	return crowd
