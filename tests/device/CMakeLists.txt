# Each test_NAME.c is one cmocka program, run once on each back end: `test_NAME cpu` and
# `test_NAME cuda`. It needs nothing but the project's root as its working directory.
file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  raysmith_add_test(${name}_cpu ${name} cpu)
  raysmith_add_test(${name}_gpu ${name} cuda)
  set_tests_properties(${name}_gpu PROPERTIES LABELS gpu)
endforeach()
