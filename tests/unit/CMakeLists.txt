# Each test_NAME.c is one cmocka program that needs no device.
raysmith_add_c_tests(test_support)
raysmith_gather_shapes(test_guide_sampling)
