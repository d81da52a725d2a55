# The libraries that Horde uses, for MinGW, from Debian's sources in SOURCES and UPSTREAM (see scripts/windows-zip).
# Their own builds would spend minutes probing one known compiler, so their files are compiled directly.
cmake_minimum_required(VERSION 3.22)
project(horde-windows-libraries LANGUAGES C CXX)
find_package(Python3 REQUIRED)
add_compile_options(-w -ffunction-sections -fdata-sections)
set(generated ${PROJECT_BINARY_DIR}/generated)

function(add_pkg_config name flags)
    file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT
        "Name: @name@\nDescription:\nVersion: 0\nCflags: -I\${pcfiledir}/../../include @ARGN@\nLibs: -L\${pcfiledir}/.. @flags@\n")
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

# add_package(NAME [SHARED] SOURCES PATTERN... HEADERS PATTERN... [FOLDER NAME] [PACKAGE NAME] [CFLAGS FLAG...])
function(add_package name)
    cmake_parse_arguments(own "SHARED" "FOLDER;PACKAGE" "SOURCES;HEADERS;CFLAGS" ${ARGN})
    file(GLOB sources ${own_SOURCES})
    file(GLOB headers ${own_HEADERS})
    if(own_SHARED)
        add_library(${name} SHARED ${sources})
    else()
        add_library(${name} STATIC ${sources})
    endif()
    target_include_directories(${name} PRIVATE ${generated}/${name})
    target_compile_options(${name} PRIVATE ${own_CFLAGS})
    install(TARGETS ${name})
    install(FILES ${headers} DESTINATION include/${own_FOLDER})
    if(NOT own_PACKAGE)
        set(own_PACKAGE ${name})
    endif()
    add_pkg_config(${own_PACKAGE} -l${name} ${own_CFLAGS})
endfunction()

function(install_licence name)
    install(FILES ${ARGN} DESTINATION licences/${name})
endfunction()

set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
    set(json_have_${feature} 1)
endforeach()
configure_file(${SOURCES}/jansson/src/jansson_config.h.in ${generated}/jansson/jansson_config.h)
file(WRITE ${generated}/jansson/jansson_private_config.h
    "#define HAVE_STDINT_H 1\n#define HAVE_ATOMIC_BUILTINS 1\n#define USE_WINDOWS_CRYPTOAPI 1\n")
add_package(jansson SOURCES ${SOURCES}/jansson/src/*.c
    HEADERS ${SOURCES}/jansson/src/jansson.h ${generated}/jansson/jansson_config.h)
target_compile_definitions(jansson PRIVATE HAVE_CONFIG_H)
install_licence(jansson ${SOURCES}/jansson/LICENSE)

add_package(utf8proc SOURCES ${SOURCES}/utf8proc/utf8proc.c HEADERS ${SOURCES}/utf8proc/utf8proc.h
    PACKAGE libutf8proc CFLAGS -DUTF8PROC_STATIC)
install_licence(utf8proc ${SOURCES}/utf8proc/LICENSE.md)

foreach(part image image_write image_resize dxt)
    string(TOUPPER ${part} macro)
    file(CONFIGURE OUTPUT ${generated}/stb/${part}.c @ONLY CONTENT
        "#include <string.h>\n#define STB_@macro@_IMPLEMENTATION\n#include \"@SOURCES@/libstb/stb_@part@.h\"\n")
endforeach()
add_package(stb SOURCES ${generated}/stb/*.c HEADERS ${SOURCES}/libstb/stb_*.h)
target_compile_definitions(stb PRIVATE STBI_WINDOWS_UTF8 STBIW_WINDOWS_UTF8)
install_licence(stb ${SOURCES}/libstb/LICENSE)

set(webp ${SOURCES}/libwebp)
add_package(webp SOURCES ${webp}/src/dec/*.c ${webp}/src/dsp/*.c ${webp}/src/utils/*.c ${webp}/src/enc/*.c
    ${webp}/sharpyuv/*.c HEADERS ${webp}/src/webp/*.h FOLDER webp PACKAGE libwebp)
target_include_directories(webp PRIVATE ${webp})
# Only a test encodes. The files for other processors are empty here.
get_target_property(sources webp SOURCES)
list(FILTER sources EXCLUDE REGEX "_(mips[a-z0-9_]*|msa|neon|sse41)[.]c$")
set_target_properties(webp PROPERTIES SOURCES "${sources}")
list(FILTER sources INCLUDE REGEX "(/enc/[^/]*|/sharpyuv/[^/]*|/dsp/(lossless_enc|enc|cost|ssim)[^/]*)$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
install_licence(libwebp ${webp}/COPYING ${webp}/PATENTS)

set(meshoptimizer ${SOURCES}/meshoptimizer/src)
add_package(meshoptimizer HEADERS ${meshoptimizer}/*.h
    SOURCES ${meshoptimizer}/*codec.cpp ${meshoptimizer}/v[cf]*.cpp ${meshoptimizer}/vertexfilter.cpp)
install_licence(meshoptimizer ${meshoptimizer}/../LICENSE.md)

# Debian has zlib for MinGW, and cglm is only headers.
install(FILES /usr/x86_64-w64-mingw32/lib/libz.a DESTINATION lib)
add_pkg_config(zlib -lz)
install(DIRECTORY /usr/include/cglm DESTINATION include)
add_pkg_config(cglm "")
install_licence(zlib /usr/share/doc/libz-mingw-w64/copyright)
install_licence(cglm /usr/share/doc/libcglm-dev/copyright)
install_licence(gcc /usr/share/doc/gcc-mingw-w64-base/copyright)
install_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)

set(epoxy ${UPSTREAM}/libepoxy)
file(WRITE ${generated}/epoxy/config.h "#define ENABLE_EGL 0\n#define ENABLE_GLX 0\n")
file(MAKE_DIRECTORY ${generated}/epoxy/epoxy)
execute_process(COMMAND ${Python3_EXECUTABLE} ${epoxy}/src/gen_dispatch.py --srcdir ${generated}/epoxy
    --includedir ${generated}/epoxy/epoxy ${epoxy}/registry/gl.xml ${epoxy}/registry/wgl.xml COMMAND_ERROR_IS_FATAL ANY)
add_package(epoxy SHARED SOURCES ${generated}/epoxy/*.c ${epoxy}/src/dispatch_common.c ${epoxy}/src/dispatch_wgl.c
    HEADERS ${epoxy}/include/epoxy/common.h ${epoxy}/include/epoxy/*gl.h ${generated}/epoxy/epoxy/*.h FOLDER epoxy)
target_include_directories(epoxy PRIVATE ${epoxy}/include ${epoxy}/src)
target_compile_options(epoxy PRIVATE -O0 -fno-function-sections -fno-data-sections) # thousands of stubs that run once
target_link_libraries(epoxy PRIVATE opengl32)
set_target_properties(epoxy PROPERTIES SUFFIX -0.dll LINK_OPTIONS -s)
install_licence(libepoxy ${epoxy}/COPYING)

# argp is glibc's, as gnulib has it. It is under the LGPL, so it is a DLL that users can replace, and its source ships.
set(gnulib ${SOURCES}/gnulib/lib)
file(GLOB argp ${gnulib}/argp.h ${gnulib}/argp-*.[ch] ${gnulib}/getopt*.[ch] ${gnulib}/basename-lgpl.[ch]
    ${gnulib}/filename.h ${gnulib}/gettext.h ${gnulib}/strndup.c)
list(FILTER argp EXCLUDE REGEX "version-etc|[.]in[.]h$")
file(GLOB configuration argp/*)
file(COPY ${argp} ${configuration} DESTINATION ${generated}/argp)
add_package(argp SHARED SOURCES ${generated}/argp/*.c)
target_compile_definitions(argp PRIVATE HAVE_CONFIG_H)
target_link_options(argp PRIVATE -s)
file(READ argp/attributes.h attributes)
file(READ ${gnulib}/argp.h header)
file(WRITE ${PROJECT_BINARY_DIR}/argp.h "${attributes}${header}")
install(FILES ${PROJECT_BINARY_DIR}/argp.h DESTINATION include)
install_licence(argp ${argp} ${configuration} /usr/share/common-licenses/LGPL-3 /usr/share/common-licenses/GPL-3)

add_package(cmocka SOURCES ${SOURCES}/cmocka/src/cmocka.c HEADERS ${SOURCES}/cmocka/include/cmocka.h)
target_include_directories(cmocka PRIVATE ${SOURCES}/cmocka/include)
target_compile_definitions(cmocka PRIVATE HAVE_MALLOC_H HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H HAVE_SNPRINTF HAVE_VSNPRINTF)
