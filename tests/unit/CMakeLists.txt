# One line for each test, in alphabetical order.
ttrace_unit_test(filter)
ttrace_unit_test(fold ttrace_cli)
ttrace_unit_test(glob)
ttrace_unit_test(name ttrace_selection)
ttrace_unit_test(selection ttrace_selection)
ttrace_unit_test(significance ttrace_cli)
ttrace_unit_test(text ttrace_cli)
