ttrace_python_test(duktape)
