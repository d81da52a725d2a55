# The Godot addon, which the build leaves in godot/addons/horde.
find_program(HORDE_LUA NAMES lua5.4 lua54 lua REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# Horde's GLSL in Godot's language: for vertices or bones, with or without masks, and with or without attachments.
file(GLOB glsl ${PROJECT_SOURCE_DIR}/src/render/shaders/*.glsl)
file(GLOB translator shader/*.lua)
set(library ${CMAKE_CURRENT_SOURCE_DIR}/shader/library.glsl)
foreach(bits 0 2 8192 8194 16384 16386 24576 24578)
    if(MSVC)
        set(preprocess /nologo /P /EP /u /TC /Zc:preprocessor /Fi${bits}.glsl)
    else()
        set(preprocess -E -P -undef -x c -o ${bits}.glsl)
    endif()
    add_custom_command(OUTPUT ${bits}.glsl DEPENDS ${library} ${glsl} VERBATIM
        COMMAND ${CMAKE_C_COMPILER} ${preprocess} -DHORDE_SHADER=${bits} -I${PROJECT_SOURCE_DIR}/src/render/shaders ${library})
    list(APPEND variants ${bits}.glsl)
endforeach()
list(TRANSFORM variants PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
add_custom_command(OUTPUT libraries.c DEPENDS ${variants} ${translator} VERBATIM
    COMMAND ${HORDE_LUA} ${CMAKE_CURRENT_SOURCE_DIR}/shader/generate.lua libraries.c ${variants})

# Godot's names for the platform.
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
string(REPLACE darwin macos platform ${platform})
string(REPLACE aarch64 arm64 platform ${platform})
string(REGEX REPLACE "-(amd64)?$" -x86_64 platform ${platform})
set(addon ${PROJECT_BINARY_DIR}/godot/addons/horde)

horde_glob(sources .)
add_library(horde-godot MODULE ${sources} libraries.c)
horde_embed(horde-godot classes/HordeAsset.xml classes/HordeCrowd.xml classes/HordeWorld.xml
    shader/varyings.gdshaderinc shader/vertex.gdshaderinc shader/fragment.gdshaderinc)
get_filename_component(header_folder ${HORDE_GODOT_HEADER} DIRECTORY)
target_include_directories(horde-godot SYSTEM PRIVATE ${header_folder})
if(WIN32 AND BUILD_SHARED_LIBS) # an exported game takes only this one DLL along
    target_sources(horde-godot PRIVATE $<TARGET_OBJECTS:horde> $<TARGET_OBJECTS:horde-raster> $<TARGET_OBJECTS:horde-steer>)
    target_include_directories(horde-godot PRIVATE ${PROJECT_SOURCE_DIR}/include)
else()
    target_link_libraries(horde-godot PRIVATE horde horde-steer)
endif()
set_target_properties(horde-godot PROPERTIES
    DEFINE_SYMBOL HORDE_BUILDING_SHARED LIBRARY_OUTPUT_DIRECTORY $<1:${addon}/${platform}>)
if(WIN32)
    set_target_properties(horde-godot PROPERTIES PREFIX "")
    target_link_options(horde-godot PRIVATE $<$<BOOL:${MINGW}>:-static>)
elseif(APPLE)
    set_target_properties(horde-godot PROPERTIES SUFFIX .dylib)
else() # another extension may have a Horde of its own
    target_link_options(horde-godot PRIVATE LINKER:--exclude-libs,ALL)
endif()

# The importer's baker. On Linux, scripts/godot-addon puts the libraries that it needs beside it.
if(HORDE_PROGRAMS)
    horde_add_program(horde-godot-baker OFF $<1:${addon}/${platform}/baker>)
    add_dependencies(horde-godot horde-godot-baker)
    file(CONFIGURE OUTPUT ${addon}/${platform}/baker/.gdignore CONTENT "")
    if(CMAKE_SYSTEM_NAME STREQUAL Linux) # the older kind of path also serves the libraries' own libraries
        set_target_properties(horde-godot-baker PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
        target_link_options(horde-godot-baker PRIVATE LINKER:--disable-new-dtags)
    endif()
endif()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/addon addon/*)
foreach(file ${files})
    configure_file(addon/${file} ${addon}/${file} COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${addon}/LICENSE COPYONLY)
