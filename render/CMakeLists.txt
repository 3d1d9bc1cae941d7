file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/render/api/[^/]*$")
add_library(raysmith_render STATIC ${sources})
raysmith_may_include(raysmith_render render scene device)
target_link_libraries(raysmith_render PUBLIC raysmith_scene raysmith_device)

file(GLOB sources CONFIGURE_DEPENDS api/*.c)
add_library(raysmith_api OBJECT ${sources})
raysmith_may_include(raysmith_api render scene device/data device/math)
target_link_libraries(raysmith_api PUBLIC raysmith_render)
target_compile_definitions(raysmith_api PRIVATE RAYSMITH_VERSION="${PROJECT_VERSION}")

# libraysmith.so is the functions of raysmith.h, and as much of the three layers as they reach.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
add_library(raysmith_library SHARED)
target_link_libraries(raysmith_library PRIVATE raysmith_api)
target_link_options(raysmith_library PRIVATE -Wl,--version-script=${exports} -Wl,--as-needed)
set_target_properties(raysmith_library PROPERTIES OUTPUT_NAME raysmith VERSION ${PROJECT_VERSION}
                      SOVERSION 0 LINK_DEPENDS ${exports} LINKER_LANGUAGE CXX
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(raysmith_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
