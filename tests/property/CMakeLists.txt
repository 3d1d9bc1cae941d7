# Each test_NAME.c checks a rule on seeded random inputs, so a failure repeats.
raysmith_add_c_tests(fuzz_targets)
