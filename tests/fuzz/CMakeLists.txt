# The targets, for libFuzzer here and for the tests in ../property.
add_library(fuzz_targets STATIC targets.c sandbox.c mutate.c check_files.c check_command_line.c)
target_link_libraries(fuzz_targets PUBLIC raysmith_commands test_support)
target_link_options(fuzz_targets PUBLIC LINKER:--undefined=__wrap_open
                    LINKER:--wrap=open,--wrap=fopen,--wrap=opendir,--wrap=mkdir)
if(TARGET raysmith-view)
  pkg_check_modules(VIEWER REQUIRED IMPORTED_TARGET GLOBAL sdl2 imgui)
  target_sources(fuzz_targets PRIVATE check_script.c $<TARGET_OBJECTS:raysmith_viewer>
                 $<TARGET_OBJECTS:raysmith-view>)
  target_compile_definitions(fuzz_targets PRIVATE HAS_VIEWER)
  target_link_libraries(fuzz_targets PRIVATE PkgConfig::VIEWER)
  target_link_options(fuzz_targets PUBLIC
                      LINKER:--wrap=editor_is_current,--wrap=window_draw,--wrap=window_fit_view)
endif()
if(TARGET raysmith-web)
  target_sources(fuzz_targets PRIVATE check_messages.c)
  target_compile_definitions(fuzz_targets PRIVATE HAS_WEB)
  target_link_libraries(fuzz_targets PRIVATE raysmith_serving)
endif()

# tests/fuzz/run configures a build in which the fuzzer links. Others only compile it.
if(NOT CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  target_sources(fuzz_targets PRIVATE libfuzzer.c)
  return()
endif()
add_executable(fuzzer libfuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
