# Each test_NAME.c is one cmocka program that needs no device.
file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  raysmith_add_test(${name} ${name})
endforeach()
