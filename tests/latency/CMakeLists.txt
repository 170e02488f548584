ttrace_python_test(calls)
ttrace_python_test(instants)
ttrace_python_test(outside)
