ttrace_python_test(command)
ttrace_python_test(folded)
ttrace_python_test(html)
ttrace_python_test(pprof)
