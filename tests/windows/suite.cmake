# The tests that run on Windows. tests/routes/windows.sh builds them with MinGW, and runs them under Wine.
list(FILTER areas INCLUDE REGEX "/(asset|bake|cli|crowd|export|gl|import|render|sprites|steer|support|windows)/CMake[^/]*$")
set(omitted_tests
    # These are about signals, locks and limits of POSIX.
    bake_faults cli_outputs export_command
    # These need Assimp, Draco, Lua, or the commands that draw.
    import_assimp import_allocation import_mutations cli_options cli_compare cli_render
    # These read whole folders of outside models.
    bake_characters import_pairings
    # These spend their time in the software driver, on shaders that are the same as on Linux.
    gl_attached_pictures gl_attached_poses gl_compute_memory gl_kernels gl_looks gl_masked_pictures gl_motion
    gl_own_shaders gl_shading gl_shadow_casters gl_sprite_looks gl_targets gl_textures gl_uploads)

# A test may have a function both from a DLL and from its objects, which hold what the DLL hides.
add_link_options(LINKER:--allow-multiple-definition)
add_compile_options(-O1) # they take longer to compile than to run

add_library(windows-posix STATIC windows/stand_ins/posix.c)
target_include_directories(windows-posix PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(windows-posix PUBLIC _GNU_SOURCE)
target_compile_options(windows-posix INTERFACE "$<$<COMPILE_LANGUAGE:C>:SHELL:-include windows/stand_ins/posix.h>")
target_link_libraries(windows-posix PUBLIC horde horde-os-program PkgConfig::cmocka)
link_libraries(windows-posix)

# As much of src/stage as the renderer's tests need, with a context from WGL.
pkg_check_modules(windows_stage_packages REQUIRED IMPORTED_TARGET cglm epoxy jansson stb)
set(stage context output picture target viewpoint)
list(TRANSFORM stage REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/stage/\\0.c")
add_library(windows-stage STATIC ${stage} windows/stand_ins/headless.c)
target_link_libraries(windows-stage PUBLIC PkgConfig::windows_stage_packages opengl32)
