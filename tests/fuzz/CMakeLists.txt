# The targets, for libFuzzer here and for the tests in ../property.
add_library(fuzz_targets STATIC targets.c sandbox.c mutate.c check_files.c check_command_line.c)
target_link_libraries(fuzz_targets PUBLIC raysmith_commands test_support)
target_link_options(fuzz_targets PUBLIC LINKER:--undefined=__wrap_open
                    LINKER:--wrap=open,--wrap=fopen,--wrap=opendir,--wrap=mkdir)
if(TARGET raysmith-view)
  pkg_check_modules(VIEWER REQUIRED IMPORTED_TARGET GLOBAL sdl2 imgui)
  target_sources(fuzz_targets PRIVATE check_script.c $<TARGET_OBJECTS:raysmith-view>)
  target_compile_definitions(fuzz_targets PRIVATE HAS_VIEWER)
  target_link_libraries(fuzz_targets PRIVATE PkgConfig::VIEWER)
  target_link_options(fuzz_targets PUBLIC
                      LINKER:--wrap=editor_is_current,--wrap=window_draw,--wrap=window_fit_view)
endif()

# ./run configures a build in which the fuzzer links. Others only compile it.
if(NOT CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  target_sources(fuzz_targets PRIVATE libfuzzer.c)
  return()
endif()
# The system's image libraries are compiled in, so that the fuzzer sees their branches and
# AddressSanitizer their accesses. Their arithmetic is theirs to answer for.
file(CONFIGURE OUTPUT stb.c CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
file(CONFIGURE OUTPUT exr.cpp CONTENT
     "#define TINYEXR_IMPLEMENTATION\n#include <zlib.h>\n#include <tinyexr.h>\n")
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/stb.c ${CMAKE_CURRENT_BINARY_DIR}/exr.cpp
                            PROPERTIES COMPILE_OPTIONS "-w;-fno-sanitize=undefined;-fsanitize=fuzzer-no-link")
add_executable(fuzzer libfuzzer.c stb.c exr.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
