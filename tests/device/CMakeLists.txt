# Each test_NAME.c is one cmocka program, run once on each back end: `test_NAME cpu` and
# `test_NAME cuda`. It needs nothing but the project's root as its working directory.
raysmith_add_c_tests(test_support ON_EACH_DEVICE)
set_property(TEST test_references_cpu test_references_gpu test_mitsuba_cpu test_mitsuba_gpu
             test_guide_cpu test_guide_gpu APPEND PROPERTY LABELS slow)

# This program has its own copy of each file that reads the list of shapes, with one more row.
raysmith_rebuild_kernels(test_extra_shape tests/device/extra_shape/row.h
                         tests/device/extra_shape/octahedron.h)
# Flattened kernels take four times as long to compile, which this short test never wins back.
target_compile_definitions(test_extra_shape PRIVATE $<$<COMPILE_LANGUAGE:C>:flatten=>)
target_sources(test_extra_shape PRIVATE ${PROJECT_SOURCE_DIR}/scene/scene.c
                                        ${PROJECT_SOURCE_DIR}/scene/file/schema.c)

# The sanitizers add globals and constructors of their own.
if(NOT RAYSMITH_SANITIZE)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  raysmith_add_test(test_build ${CMAKE_COMMAND} -E env RAYSMITH_BUILD=${PROJECT_BINARY_DIR}
                    ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_build.py)
endif()
