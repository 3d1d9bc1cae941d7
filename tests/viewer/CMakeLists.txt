# Each test_NAME.py drives the real viewer.
if(TARGET raysmith-view)
  raysmith_add_program_tests(viewer)
endif()
