ttrace_python_test(regions)
