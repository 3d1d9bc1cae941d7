# Each test_NAME.c sees raysmith as its users do: through the one header and the shared library.
add_library(api_fixture STATIC fixture.c ${PROJECT_SOURCE_DIR}/tests/support/check.c)
target_include_directories(api_fixture PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(api_fixture PUBLIC raysmith_library PkgConfig::CMOCKA m Threads::Threads)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE api_fixture)
  raysmith_add_device_test(${name})
endforeach()

add_executable(embed_example ${PROJECT_SOURCE_DIR}/docs/examples/embed.c)
target_link_libraries(embed_example PRIVATE raysmith_library)
