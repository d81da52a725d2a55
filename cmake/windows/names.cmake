# Names libraries as Visual Studio does: horde.dll and horde.lib. MinGW's linker finds those too.
set(CMAKE_SHARED_LIBRARY_PREFIX "")
set(CMAKE_IMPORT_LIBRARY_PREFIX "")
set(CMAKE_IMPORT_LIBRARY_SUFFIX .lib)
set(CMAKE_FIND_LIBRARY_SUFFIXES .a .lib) # not .dll.a, which would link OpenMP as a DLL
