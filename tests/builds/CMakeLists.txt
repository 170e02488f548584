ttrace_python_test(cmake)
ttrace_python_test(init)
ttrace_python_test(installed)
ttrace_python_test(pkg_config)
