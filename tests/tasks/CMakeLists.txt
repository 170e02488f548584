ttrace_python_test(tasks)
ttrace_python_test(fibers)
