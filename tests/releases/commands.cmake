# Release 1.0's command line and Lua game, with the current program.
if(NOT TARGET horde-program)
    return()
endif()
set(frozen ${CMAKE_CURRENT_LIST_DIR}/1.0-programs)
add_test(NAME release_1.0_commands COMMAND ${CMAKE_CURRENT_LIST_DIR}/commands.sh $<TARGET_FILE:horde-program> ${frozen})

# The game loads ../assets/zombie.json, so it runs from a copy of the folders that it was released in.
configure_file(${frozen}/zombies.lua game/examples/zombies.lua COPYONLY)
configure_file(${frozen}/zombie.json game/assets/zombie.json COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/assets/zombie.glb game/assets/zombie.glb COPYONLY)
add_test(NAME release_1.0_game COMMAND horde-program run game/examples/zombies.lua 300 --headless --frames 900
    --size 160x90 --mouse 0.7,0.4 --press "mouse left@300-900" --press "mouse right@600" --press w@1-60 --press r@880)
