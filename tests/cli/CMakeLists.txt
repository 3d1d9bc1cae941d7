# Each test_NAME.py drives the built program as a user would.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  string(REPLACE test_ cli_ name ${name})
  raysmith_add_test(${name} ${CMAKE_COMMAND} -E env RAYSMITH=$<TARGET_FILE:raysmith>
                    ${Python3_EXECUTABLE} -B ${script})
endforeach()
