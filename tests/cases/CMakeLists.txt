ttrace_python_test(cases)
# It fills the machine itself, and judges times.
set_tests_properties(cases.cases PROPERTIES RUN_SERIAL TRUE TIMEOUT 1800)
