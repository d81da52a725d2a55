# Builds release 1.0's examples against an installed Horde. They expect these few things of the project around them.
cmake_minimum_required(VERSION 3.22)
project(released-examples LANGUAGES C)
find_package(horde REQUIRED)
find_package(PkgConfig REQUIRED)

function(horde_glob result folder)
    file(GLOB sources ${folder}/*.c)
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

add_subdirectory(examples)
