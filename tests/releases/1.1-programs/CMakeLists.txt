# Builds release 1.1's examples against an installed Horde.
cmake_minimum_required(VERSION 3.22)
project(released-examples LANGUAGES C)
find_package(horde 1.1 REQUIRED)
find_package(PkgConfig REQUIRED)
add_subdirectory(examples)
