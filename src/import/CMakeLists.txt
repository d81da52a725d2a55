# Model files to one rig in memory. The baker's library absorbs these objects.
horde_glob(sources . fbx retarget)
if(NOT HORDE_ASSIMP)
    list(FILTER sources EXCLUDE REGEX "/assimp[a-z_]*[.]c$")
endif()
add_library(horde-import OBJECT ${sources} $<$<BOOL:${HORDE_DRACO}>:draco.cpp>)
target_compile_definitions(horde-import PUBLIC
    $<$<NOT:$<BOOL:${HORDE_ASSIMP}>>:HORDE_WITHOUT_ASSIMP> $<$<NOT:$<BOOL:${HORDE_DRACO}>>:HORDE_WITHOUT_DRACO>)
target_compile_features(horde-import PRIVATE cxx_std_17)

pkg_check_modules(import_packages REQUIRED IMPORTED_TARGET GLOBAL ${HORDE_BAKE_PACKAGES})
find_library(HORDE_MESHOPTIMIZER meshoptimizer REQUIRED)
target_link_libraries(horde-import PUBLIC horde PkgConfig::import_packages ${HORDE_MESHOPTIMIZER}
    ${HORDE_CXX_LIBRARIES})
