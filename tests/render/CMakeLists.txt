horde_add_tests(test-support)
