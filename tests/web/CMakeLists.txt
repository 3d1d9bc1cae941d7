# The viewer in a browser. Each test_NAME.py starts a server of its own.
if(TARGET raysmith-web)
  raysmith_add_c_tests("raysmith_serving;test_support")
  raysmith_add_program_tests(web ${PROJECT_SOURCE_DIR}/tests/viewer ${PROJECT_BINARY_DIR}/python)
  set_property(TEST web_following PROPERTY ENVIRONMENT ${python_sanitizer})
endif()
