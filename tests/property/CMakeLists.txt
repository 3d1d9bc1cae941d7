# Each test_NAME.c checks a rule on seeded random inputs, so a failure repeats.
file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_targets)
  raysmith_add_test(${name} ${name})
endforeach()
