pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
find_package(ZLIB REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL
                  libpng libjpeg libwebp libtiff-4>=4.5 OpenEXR>=3.1 expat minizip libzstd)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c images/*.cpp)
option(RAYSMITH_ASSIMP "Read FBX and COLLADA where Assimp's headers are found" ON)
if(RAYSMITH_ASSIMP)
  pkg_check_modules(ASSIMP assimp>=5.2)
endif()
if(RAYSMITH_ASSIMP AND ASSIMP_FOUND)
  set(BUILT_WITH_ASSIMP ON PARENT_SCOPE)
  # Not linked: scene/formats/assimp/library.c loads it when a file calls for it.
  list(FILTER sources EXCLUDE REGEX "/assimp/absent.c$")
  string(REGEX MATCH "^([0-9]+)[.]([0-9]+)" version ${ASSIMP_VERSION})
  set_source_files_properties(formats/assimp/library.c PROPERTIES COMPILE_DEFINITIONS
                              "ASSIMP_MAJOR=\"${CMAKE_MATCH_1}\";ASSIMP_MINOR=${CMAKE_MATCH_2}")
  include_directories(SYSTEM ${ASSIMP_INCLUDE_DIRS})
else()
  message(NOTICE "raysmith: FBX and COLLADA are left out. They need Assimp 5.2 (libassimp-dev)")
  list(FILTER sources EXCLUDE REGEX "/assimp/[^/]*$")
  list(APPEND sources formats/assimp/absent.c)
endif()
add_library(raysmith_scene STATIC ${sources})
raysmith_may_include(raysmith_scene scene device/data device/math)
target_include_directories(raysmith_scene SYSTEM PRIVATE ${STB_INCLUDE_DIRS})
target_link_libraries(raysmith_scene PUBLIC raysmith_device PkgConfig::JANSSON PkgConfig::CODECS
                                            ZLIB::ZLIB ${MESHOPTIMIZER_LIBRARY} ${CMAKE_DL_LIBS})
# Each library that is loaded slows the start, and pkg-config names some that nothing calls.
target_link_options(raysmith_scene PUBLIC LINKER:--as-needed)
# stb_image's arithmetic on damaged headers is its own to answer for.
set_source_files_properties(images/decode/stb.c PROPERTIES COMPILE_OPTIONS
                            "-fno-sanitize=undefined;-Wno-unused-function")
# stb's JPEG writer shifts spent bits off the top of an int, which GCC and Clang define.
set_source_files_properties(images/encode/stb.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift-base)

# Static, so that the program starts where Draco is not installed.
option(RAYSMITH_DRACO "Read Draco-compressed glTF where the Draco library is found" ON)
find_library(DRACO_LIBRARY libdraco.a)
if(RAYSMITH_DRACO AND DRACO_LIBRARY)
  set(BUILT_WITH_DRACO ON PARENT_SCOPE)
  cmake_path(GET DRACO_LIBRARY PARENT_PATH folder)
  find_path(DRACO_INCLUDE_DIR draco/compression/decode.h HINTS ${folder}/../include REQUIRED)
  target_sources(raysmith_scene PRIVATE formats/draco/decoder.cpp)
  target_include_directories(raysmith_scene SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
  target_link_libraries(raysmith_scene PRIVATE ${DRACO_LIBRARY})
  set_source_files_properties(formats/gltf/draco.c PROPERTIES COMPILE_DEFINITIONS RAYSMITH_DRACO)
else()
  message(NOTICE "raysmith: Draco-compressed glTF is left out. It needs Draco (libdraco-dev)")
endif()
