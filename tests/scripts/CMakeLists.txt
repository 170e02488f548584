ttrace_python_test(layers)
