ttrace_python_test(duktape)
# It is the longest, and so starts first.
set_tests_properties(workloads.duktape PROPERTIES COST 100)
