# The GLSL that hosts include, on any graphics API. Each file in build/shaders stands alone, with its #include lines
# expanded, and every declaration in it is made highp, so that it is right under any default precision of the host's.
set(shader_sources ${PROJECT_SOURCE_DIR}/src/render/shaders)
file(GLOB sources ${shader_sources}/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

# Translations carry this, since one of other GLSL would misread the buffers.
set(hash "")
foreach(source ${sources})
    file(READ ${source} text)
    string(SHA1 hash "${hash}${text}")
endforeach()
set(HORDE_GLSL_HASH ${hash} CACHE INTERNAL "")

function(horde_expand_shader result name)
    file(READ ${shader_sources}/${name} text)
    while(text MATCHES "#include \"([a-z_.]+)\"\n")
        set(line ${CMAKE_MATCH_0})
        horde_expand_shader(included ${CMAKE_MATCH_1})
        string(REPLACE "${line}" "${included}" text "${text}")
    endwhile()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

foreach(name horde_draw.glsl horde_pose.glsl horde_sprite.glsl horde_light.glsl horde_look.glsl horde_cull.glsl horde_compute.glsl)
    horde_expand_shader(text ${name})
    string(REGEX REPLACE "([\n (])((float|u?int|[iu]?vec[234]|mat[234x]+) [a-zA-Z])" "\\1highp \\2" text "${text}")
    while(text MATCHES "//[^\n]*highp ") # comments stay as they were written
        string(REGEX REPLACE "(//[^\n]*)highp " "\\1" text "${text}")
    endwhile()
    file(CONFIGURE OUTPUT shaders/${name} CONTENT "@text@" @ONLY)
    list(APPEND HORDE_PUBLIC_SHADERS ${PROJECT_BINARY_DIR}/shaders/${name})
endforeach()
set(HORDE_SHADER_DIR ${PROJECT_BINARY_DIR}/shaders CACHE INTERNAL "The GLSL that hosts include")
