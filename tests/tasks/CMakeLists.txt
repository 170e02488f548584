ttrace_python_test(tasks)
