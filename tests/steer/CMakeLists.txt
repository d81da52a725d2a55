find_package(Threads REQUIRED)
horde_add_tests(horde-steer test-support Threads::Threads)
