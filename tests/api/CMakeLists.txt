# Each test_NAME.c sees raysmith as its users do: through the one header and the shared library.
add_library(api_fixture STATIC fixture.c ${PROJECT_SOURCE_DIR}/tests/support/check.c)
target_include_directories(api_fixture PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(api_fixture PUBLIC raysmith_library PkgConfig::CMOCKA m Threads::Threads)

raysmith_add_c_tests(api_fixture ON_EACH_DEVICE)
set_tests_properties(test_api_files_cpu test_api_files_gpu
                     PROPERTIES ENVIRONMENT RAYSMITH=$<TARGET_FILE:raysmith>)

add_executable(embed_example ${PROJECT_SOURCE_DIR}/docs/examples/embed.c)
target_link_libraries(embed_example PRIVATE raysmith_library)
