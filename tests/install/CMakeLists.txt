# These install the build in a scratch folder. A sanitized library would need sanitized callers.
if(NOT RAYSMITH_SANITIZE)
  raysmith_add_program_tests(install)
endif()
