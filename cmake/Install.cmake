# What `cmake --install` copies. No installed file names the prefix, so the whole tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/horde)
set(shader_folder ${CMAKE_INSTALL_DATADIR}/horde/shaders)

# The way from one folder of the install to another.
function(horde_path_between result from to)
    cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from} OUTPUT_VARIABLE path)
    set(${result} ${path} PARENT_SCOPE)
endfunction()

# Lets a target that is installed in `folder` find the shared libraries.
function(horde_set_run_path target folder)
    if(BUILD_SHARED_LIBS)
        horde_path_between(path ${folder} ${CMAKE_INSTALL_LIBDIR})
        set_property(TARGET ${target} APPEND PROPERTY
            INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${path})
    endif()
endfunction()

function(horde_install_binary target folder)
    if(TARGET ${target})
        horde_set_run_path(${target} ${folder})
        install(TARGETS ${target} DESTINATION ${folder})
    endif()
endfunction()

# horde_install_library(TARGET DESCRIPTION [REQUIRES PACKAGE...] [LIBS FLAG...]): those are what a static one needs.
function(horde_install_library target description)
    cmake_parse_arguments(static "" "" "REQUIRES;LIBS" ${ARGN})
    get_target_property(name ${target} EXPORT_NAME)
    horde_set_run_path(${target} ${CMAKE_INSTALL_LIBDIR})
    install(TARGETS ${target} EXPORT ${target} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${target} NAMESPACE horde:: FILE ${name}-targets.cmake DESTINATION ${config_folder})
    install(FILES include/horde/${name}.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/horde)

    set(requires "")
    set(libs -l${target})
    if(NOT target STREQUAL horde)
        list(APPEND requires "horde = ${PROJECT_VERSION}")
    endif()
    if(NOT BUILD_SHARED_LIBS)
        list(APPEND requires ${static_REQUIRES})
        list(APPEND libs ${static_LIBS})
    endif()
    list(JOIN requires ", " requires)
    list(JOIN libs " " libs)
    horde_path_between(to_prefix ${CMAKE_INSTALL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    horde_path_between(to_libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_LIBDIR})
    horde_path_between(to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_INCLUDEDIR})
    horde_path_between(to_shaders ${CMAKE_INSTALL_PREFIX} ${shader_folder})
    configure_file(cmake/horde.pc.in ${target}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

horde_install_library(horde "${PROJECT_DESCRIPTION}" LIBS -lm)
horde_install_library(horde-steer "Steers Horde's crowds")
if(HORDE_BAKE)
    get_directory_property(openmp DIRECTORY src/bake DEFINITION OpenMP_C_FLAGS)
    set(libs meshoptimizer ${HORDE_CXX_LIBRARIES})
    list(TRANSFORM libs PREPEND -l)
    horde_install_library(horde-bake "Bakes model files for Horde" REQUIRES ${HORDE_BAKE_PACKAGES} LIBS ${libs} ${openmp})
endif()
if(HORDE_GL)
    horde_install_library(horde-gl "Draws Horde's crowds with OpenGL" REQUIRES ${HORDE_GL_PACKAGES})
endif()

configure_package_config_file(cmake/horde-config.cmake.in horde-config.cmake
    INSTALL_DESTINATION ${config_folder} PATH_VARS shader_folder)
write_basic_package_version_file(horde-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/horde-config.cmake ${PROJECT_BINARY_DIR}/horde-config-version.cmake
    DESTINATION ${config_folder})
install(FILES include/horde/render.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/horde)
install(FILES ${HORDE_PUBLIC_SHADERS} DESTINATION ${shader_folder})
if(HORDE_TRANSLATE)
    install(DIRECTORY ${HORDE_SHADER_DIR}/wgsl ${HORDE_SHADER_DIR}/hlsl ${HORDE_SHADER_DIR}/msl DESTINATION ${shader_folder})
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

horde_install_binary(horde-program ${CMAKE_INSTALL_BINDIR})
horde_install_binary(horde-lua ${CMAKE_INSTALL_LIBDIR}/lua/5.4)
horde_install_binary(horde-lua-bake ${CMAKE_INSTALL_LIBDIR}/lua/5.4/horde)
horde_install_binary(horde-luajit ${CMAKE_INSTALL_LIBDIR}/lua/5.1)
horde_install_binary(horde-luajit-bake ${CMAKE_INSTALL_LIBDIR}/lua/5.1/horde)

if(HORDE_PROGRAMS AND NOT CMAKE_CROSSCOMPILING)
    set(manual ${PROJECT_BINARY_DIR}/horde.1)
    add_custom_command(OUTPUT ${manual} COMMENT "Writing the man page" VERBATIM
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:horde-program> -DVERSION=${PROJECT_VERSION} -DOUTPUT=${manual}
            -P ${CMAKE_CURRENT_LIST_DIR}/WriteManual.cmake
        DEPENDS horde-program cmake/WriteManual.cmake cmake/horde.1.in)
    add_custom_target(horde-manual ALL DEPENDS ${manual})
    install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
endif()
