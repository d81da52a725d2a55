horde_glob(sources .)
horde_add_library(horde-steer steer ${sources})
target_link_libraries(horde-steer PUBLIC horde)
