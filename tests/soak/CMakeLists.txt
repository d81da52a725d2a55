horde_add_tests(horde-steer crowd-test-helpers render-test-helpers)
