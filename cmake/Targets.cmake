# Settings that all of Horde's targets share.
if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF) # files reuse the names of their static functions
include_directories(${PROJECT_SOURCE_DIR}/src)

if(MSVC)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
    add_compile_options(/utf-8 /fp:precise)
else()
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wundef -Wformat=2
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
        # The same bytes on every processor and under any host's flags, and loops that are free to vectorise.
        -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)
    if(MINGW)
        add_compile_options(-Wno-float-conversion) # its isfinite sets that off
    endif()
    if(HORDE_WERROR)
        add_compile_options(-Werror)
    endif()
endif()
if(HORDE_ASSERTS OR HORDE_SANITIZE)
    add_compile_definitions(HORDE_ASSERTS)
else()
    add_compile_definitions($<$<CONFIG:Debug>:HORDE_ASSERTS>)
endif()
if(HORDE_PROFILER)
    add_compile_definitions(HORDE_PROFILER="${HORDE_PROFILER}")
endif()
if(HORDE_SANITIZE)
    add_compile_options(-fsanitize=${HORDE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${HORDE_SANITIZE})
endif()

if(HORDE_BAKE OR HORDE_GL OR HORDE_TESTS)
    find_package(PkgConfig REQUIRED)
endif()
# The pkg-config packages that each library links.
set(HORDE_BAKE_PACKAGES jansson libutf8proc stb libwebp zlib)
if(HORDE_DRACO)
    list(APPEND HORDE_BAKE_PACKAGES draco)
endif()
if(HORDE_ASSIMP)
    list(APPEND HORDE_BAKE_PACKAGES assimp)
endif()
set(HORDE_GL_PACKAGES epoxy)

# Every .c file in the given folders, relative to the current one.
function(horde_glob result)
    list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# horde_add_library(TARGET NAME SOURCE...): a public library, which hosts know as horde::NAME.
function(horde_add_library target name)
    add_library(${target} ${ARGN})
    add_library(horde::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} DEFINE_SYMBOL HORDE_BUILDING_SHARED
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    if(PROJECT_IS_TOP_LEVEL)
        set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}) # DLLs, by the program
    endif()
    if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
        # Hidden visibility alone still exports the C++ library's templates.
        target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    endif()
endfunction()

# horde_embed(TARGET FILE...): in TARGET, `static const char text[] = {` `#include "FILE.inc"` `};` is the file's text.
function(horde_embed target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    foreach(file ${ARGN})
        get_filename_component(path ${file} ABSOLUTE)
        get_filename_component(name ${file} NAME)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
        file(READ ${path} hex HEX)
        string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
        file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "${characters}0\n")
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
