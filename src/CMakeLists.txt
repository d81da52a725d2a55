# Software rendering: part of the runtime, and linked by the program too, because a shared runtime hides it.
horde_glob(sources raster)
add_library(horde-raster OBJECT ${sources})
target_include_directories(horde-raster PRIVATE ${PROJECT_SOURCE_DIR}/include)

# The runtime that games ship.
horde_glob(sources base asset sprites tables playback index visibility crowd save render)
horde_add_library(horde horde ${sources} $<TARGET_OBJECTS:horde-raster>)
target_include_directories(horde PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
horde_embed(horde ${HORDE_PUBLIC_SHADERS})
if(UNIX)
    target_link_libraries(horde PUBLIC m)
endif()
