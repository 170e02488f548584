ttrace_python_test(command)
ttrace_python_test(folded)
ttrace_python_test(html test_html_handling) # one browser for all
ttrace_python_test(pprof)
