set(suite tests/images/suite.json)
set(report ${CMAKE_CURRENT_BINARY_DIR})
raysmith_add_test(images_cpu $<TARGET_FILE:raysmith> test ${suite} --device cpu --report ${report}/cpu)
raysmith_add_test(images_cuda sh tests/images/on_gpu.sh $<TARGET_FILE:raysmith>
                  test ${suite} --device cuda --report ${report}/cuda)
# Both leave their candidates in the same place.
set_tests_properties(images_cpu images_cuda PROPERTIES RESOURCE_LOCK image_candidates)
set_tests_properties(images_cuda PROPERTIES LABELS gpu)
