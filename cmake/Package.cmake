# `cpack` makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Horde contributors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Horde bakes a character's animation once, and draws crowds of it with instancing.
This package holds the libraries, their headers and shaders, the horde program
and the Lua modules.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${BUILD_SHARED_LIBS})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(depends "")
if(HORDE_GL)
    # libepoxy opens these by name, where dpkg-shlibdeps cannot see them.
    list(APPEND depends libegl1 libgl1 libgles2)
    if(NOT BUILD_SHARED_LIBS)
        list(APPEND depends libepoxy-dev)
    endif()
endif()
if(HORDE_BAKE AND NOT BUILD_SHARED_LIBS)
    list(APPEND depends libjansson-dev libutf8proc-dev libstb-dev libwebp-dev libdraco-dev libassimp-dev libmeshoptimizer-dev)
    list(APPEND depends zlib1g-dev)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
include(CPack)
