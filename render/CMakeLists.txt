find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(raysmith_render STATIC ${sources})
raysmith_may_include(raysmith_render render scene device)
target_link_libraries(raysmith_render PUBLIC raysmith_scene raysmith_device ZLIB::ZLIB)
set_source_files_properties(api/status.c
                            PROPERTIES COMPILE_DEFINITIONS RAYSMITH_VERSION="${PROJECT_VERSION}")
# Otherwise GCC does not vectorise a loop that clamps.
set_source_files_properties(compare/flip.c compare/flip_observer.c
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# stb's JPEG writer shifts spent bits off the top of an int, which GCC and Clang define.
set_source_files_properties(encode/stb.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift-base)

# libraysmith.so is the functions of raysmith.h, and as much of the three layers as they reach.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
add_library(raysmith_library SHARED $<FILTER:$<TARGET_OBJECTS:raysmith_render>,INCLUDE,/api/[a-z]+.c.o$>)
target_link_libraries(raysmith_library PRIVATE raysmith_render)
target_link_options(raysmith_library PRIVATE -Wl,--version-script=${exports} -Wl,--as-needed)
set_target_properties(raysmith_library PROPERTIES OUTPUT_NAME raysmith VERSION ${PROJECT_VERSION}
                      SOVERSION 0 LINK_DEPENDS ${exports} LINKER_LANGUAGE CXX
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(raysmith_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
