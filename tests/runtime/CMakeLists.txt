# The runtime's own sources, with a cycle counter that the test sets.
get_target_property(sources ttrace_runtime_objects SOURCES)
list(FILTER sources EXCLUDE REGEX "/freestanding\\.c$")
add_library(fake_run OBJECT fake_run.c ${sources})
target_include_directories(fake_run BEFORE PRIVATE fake ${PROJECT_BINARY_DIR}/runtime)
target_compile_definitions(fake_run PUBLIC TTRACE_CHECKS=1)
target_link_libraries(fake_run PUBLIC PkgConfig::CMOCKA)
foreach(name hooks watch)
  add_executable(${name}_test ${name}_test.c)
  target_include_directories(${name}_test BEFORE PRIVATE fake)
  target_link_libraries(${name}_test PRIVATE fake_run)
  add_test(NAME runtime.${name} COMMAND ${name}_test)
endforeach()
target_sources(hooks_test PRIVATE model.c)

# The runtime's own objects, with system calls that fail on demand.
add_library(faulty_runtime MODULE faulty_calls.c $<TARGET_OBJECTS:ttrace_runtime_objects>)
target_compile_options(faulty_runtime PRIVATE -fno-stack-protector -fno-sanitize=all)
target_link_options(faulty_runtime PRIVATE
  -fno-sanitize=all LINKER:-z,now,--wrap=os_call,--wrap=__clone)
set_target_properties(faulty_runtime PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(name api caps churn faults harm kill libc libraries output privileges sampling sanitizers
        scenarios signal)
  ttrace_python_test(${name})
endforeach()
# These run real-time threads, which would starve other tests.
set_tests_properties(runtime.harm runtime.sampling PROPERTIES RUN_SERIAL ON)

option(TTRACE_TEST_AARCH64 "Cross-build the runtime, and test it under qemu-user" OFF)
if(TTRACE_TEST_AARCH64)
  ttrace_python_test(aarch64)
endif()

set(TTRACE_TEST_OLD_GLIBC "" CACHE STRING "A GCC whose sysroot has glibc 2.28, to test the runtime on")
if(TTRACE_TEST_OLD_GLIBC)
  ttrace_python_test(old_glibc)
endif()
