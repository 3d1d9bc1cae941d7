# The docs' commands run against an installation, as those of tests/install/ do.
if(NOT RAYSMITH_SANITIZE)
  raysmith_add_program_tests(docs)
endif()
