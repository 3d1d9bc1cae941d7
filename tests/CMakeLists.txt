pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC raysmith_editor raysmith_render PkgConfig::CMOCKA
                                          PkgConfig::STB)

# Tests run in the project's root, and exit with 77 when they lack a GPU or the test data.
function(raysmith_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Runs the program NAME once on each back end.
function(raysmith_add_device_test name)
  raysmith_add_test(${name}_cpu ${name} cpu)
  raysmith_add_test(${name}_gpu ${name} cuda)
  set_tests_properties(${name}_gpu PROPERTIES LABELS gpu)
endfunction()

# Makes a test program of each test_NAME.c in the calling folder, linked with LIBRARY.
function(raysmith_add_c_tests library)
  cmake_parse_arguments(PARSE_ARGV 1 given ON_EACH_DEVICE "" "")
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${library})
    if(given_ON_EACH_DEVICE)
      raysmith_add_device_test(${name})
    else()
      raysmith_add_test(${name} ${name})
    endif()
  endforeach()
endfunction()

# Gives TARGET its own copy of the kernels, which the linker prefers to the library's. Its sources
# begin with the header PRELUDE, and any further arguments are the headers of more shapes.
function(raysmith_rebuild_kernels target prelude)
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/device/backend/cpu_kernels.c)
  if(BUILT_WITH_CUDA)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/device/backend/cuda_kernels.cu)
  endif()
  target_compile_options(${target} PRIVATE -include ${prelude})
  raysmith_gather_shapes(${target} ${ARGN})
endfunction()

# Adds the calling folder's test_NAME.py as PREFIX_NAME. Each is told where the program is, and
# may import from tests/cli and any further folders.
function(raysmith_add_program_tests prefix)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  string(JOIN : path ${PROJECT_SOURCE_DIR}/tests/cli ${ARGN})
  foreach(script ${scripts})
    cmake_path(GET script STEM name)
    string(REPLACE test_ ${prefix}_ name ${name})
    raysmith_add_test(${name} ${CMAKE_COMMAND} -E env RAYSMITH=$<TARGET_FILE:raysmith>
                      "PYTHONPATH=${path}" ${Python3_EXECUTABLE} -B ${script})
  endforeach()
endfunction()

# The environment in which Python can load a sanitized library.
if(RAYSMITH_SANITIZE AND NOT RAYSMITH_SANITIZE STREQUAL thread)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE runtime
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(python_sanitizer LD_PRELOAD=${runtime} ASAN_OPTIONS=detect_leaks=0)
endif()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
