# These programs measure, so CTest does not run them: run.py does.
add_executable(bench_load load.c)
add_executable(bench_scenes scenes/main.c scenes/generate.c)
add_executable(bench_scenes_indirect EXCLUDE_FROM_ALL scenes/main.c scenes/generate.c)
raysmith_rebuild_kernels(bench_scenes_indirect tests/bench/scenes/indirect.h)

foreach(program bench_load bench_scenes bench_scenes_indirect)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${program} PRIVATE raysmith_render)
endforeach()
add_custom_target(benchmarks DEPENDS raysmith bench_load bench_scenes bench_scenes_indirect)
