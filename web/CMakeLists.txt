# The runtime as WebAssembly. tools/build.js runs this, having written exports.json in the build folder.
cmake_minimum_required(VERSION 3.22)
project(horde-web LANGUAGES C)

add_compile_options(-msimd128)
add_subdirectory(.. horde)

add_executable(runtime src/glue.c src/steer/glue.c)
target_link_libraries(runtime PRIVATE horde::horde horde::steer)
set_target_properties(runtime PROPERTIES SUFFIX .wasm LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.json)
# Memory stays under 2 GiB, so that JavaScript never sees a negative address.
target_link_options(runtime PRIVATE --no-entry -msimd128 -sSTANDALONE_WASM -sERROR_ON_UNDEFINED_SYMBOLS=0
    -sWARN_ON_UNDEFINED_SYMBOLS=0 -sEXPORTED_FUNCTIONS=@${PROJECT_BINARY_DIR}/exports.json
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=4MB -sMAXIMUM_MEMORY=2047MB -sTOTAL_STACK=1MB)
