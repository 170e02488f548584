ttrace_python_test(gcc)
