ttrace_python_test(command)
ttrace_python_test(folded)
ttrace_python_test(html test_html_handling test_html_programs test_html_time) # one browser for all
ttrace_python_test(pprof)
