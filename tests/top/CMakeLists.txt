add_executable(top_subject subject.c)
target_compile_definitions(top_subject PRIVATE TTRACE_ENABLE)
target_link_libraries(top_subject PRIVATE ttrace_runtime pthread)

ttrace_python_test(plain)
ttrace_python_test(screen)
