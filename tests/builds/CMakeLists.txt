ttrace_python_test(cmake)
ttrace_python_test(distributions)
ttrace_python_test(init)
ttrace_python_test(installed)
ttrace_python_test(pkg_config)

# Only root can mount, and not in every container. builds.installed checks what it can without.
execute_process(COMMAND unshare --mount mount -t tmpfs tmpfs ${CMAKE_CURRENT_BINARY_DIR}
                RESULT_VARIABLE cannot_mount ERROR_QUIET)
if(cannot_mount)
  message(NOTICE "The test builds.system is left out, since it needs to mount file systems")
else()
  ttrace_python_test(system)
endif()
