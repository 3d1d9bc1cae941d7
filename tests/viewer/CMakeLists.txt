# Each test_NAME.py drives the real viewer.
if(NOT TARGET raysmith-view)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  string(REPLACE test_ viewer_ name ${name})
  raysmith_add_test(${name} ${CMAKE_COMMAND} -E env RAYSMITH=$<TARGET_FILE:raysmith>
                    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli ${Python3_EXECUTABLE} -B ${script})
endforeach()
