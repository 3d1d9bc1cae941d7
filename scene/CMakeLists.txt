pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/assimp/[^/]*$")
add_library(raysmith_scene STATIC ${sources})
raysmith_may_include(raysmith_scene scene device/data device/math)
target_link_libraries(raysmith_scene PUBLIC raysmith_device PkgConfig::JANSSON PkgConfig::STB
                                            ${TINYEXR_LIBRARY} ${CMAKE_DL_LIBS})
