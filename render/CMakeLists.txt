find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(raysmith_render STATIC ${sources})
raysmith_may_include(raysmith_render render scene device)
target_link_libraries(raysmith_render PUBLIC raysmith_scene raysmith_device ZLIB::ZLIB)
# Otherwise GCC does not vectorise a loop that clamps.
set_source_files_properties(compare/flip.c compare/flip_observer.c
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# stb's JPEG writer shifts spent bits off the top of an int, which GCC and Clang define.
set_source_files_properties(encode/stb.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift-base)
