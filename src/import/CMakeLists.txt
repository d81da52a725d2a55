# Model files to one rig in memory. The baker's library absorbs these objects.
horde_glob(sources . fbx retarget)
add_library(horde-import OBJECT ${sources} draco.cpp)
target_compile_definitions(horde-import PRIVATE _GNU_SOURCE)
target_compile_features(horde-import PRIVATE cxx_std_17)

pkg_check_modules(import_packages REQUIRED IMPORTED_TARGET GLOBAL ${HORDE_BAKE_PACKAGES})
find_library(HORDE_MESHOPTIMIZER meshoptimizer REQUIRED)
target_link_libraries(horde-import PUBLIC horde PkgConfig::import_packages ${HORDE_MESHOPTIMIZER}
    ${HORDE_CXX_LIBRARIES})
