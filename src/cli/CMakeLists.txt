horde_glob(commands commands)
set(command_list "")
foreach(file ${commands})
    get_filename_component(name ${file} NAME_WE)
    string(APPEND command_list "COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${command_list}")

horde_glob(sources . export run)
add_executable(horde-program ${sources} ${commands})
set_target_properties(horde-program PROPERTIES OUTPUT_NAME horde RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(horde-program PRIVATE _GNU_SOURCE)
target_include_directories(horde-program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

pkg_check_modules(program_packages REQUIRED IMPORTED_TARGET jansson stb epoxy sdl2 lua5.4)
target_link_libraries(horde-program PRIVATE horde horde-raster PkgConfig::program_packages
    $<TARGET_NAME_IF_EXISTS:horde-bake> $<TARGET_NAME_IF_EXISTS:horde-gl> $<TARGET_NAME_IF_EXISTS:horde-stage>
    $<TARGET_NAME_IF_EXISTS:horde-compare> $<TARGET_NAME_IF_EXISTS:horde-lua-static>)
