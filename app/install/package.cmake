# The Debian package that CPack builds.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The raysmith project" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION
    "raysmith opens glTF, OBJ, PLY, STL and other meshes, and renders them in a
window, on a server with no display, or as regression tests. This package
holds the program, the C library with its header, and example scenes.

Only the viewer's window needs SDL2, and only a GPU needs the NVIDIA driver.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
if(BUILT_WITH_ASSIMP)
  string(REGEX MATCH "^[0-9]+" major ${ASSIMP_VERSION})
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libassimp${major})
endif()

get_target_property(soversion raysmith_library SOVERSION)
file(WRITE ${made}/shlibs "libraysmith ${soversion} raysmith (>= ${PROJECT_VERSION})\n")
file(WRITE ${made}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${made}/shlibs ${made}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/finish_package.cmake)
include(CPack)
