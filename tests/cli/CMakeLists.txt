# Each test_NAME.py drives the built program as a user would.
raysmith_add_program_tests(cli)
