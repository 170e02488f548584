find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# ttrace_unit_test(NAME [LIBRARY...]) builds and runs NAME_test.c of the current folder.
function(ttrace_unit_test name)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE ${ARGN} ttrace_common PkgConfig::CMOCKA)
  add_test(NAME unit.${name} COMMAND ${name}_test)
endfunction()

find_program(TTRACE_PYTHON python3 HINTS /usr/bin REQUIRED)
get_property(test_compilers GLOBAL PROPERTY TTRACE_COMPILERS)
list(JOIN test_compilers ":" test_compilers)
option(TTRACE_TEST_EVERY_COMPILER "Use each compiler also where the newest two would do" OFF)
configure_file(support/python.in python @ONLY)

# ttrace_python_test(NAME [ARGUMENT...]) runs the unittest file test_NAME.py of the current folder,
# as the test FOLDER.NAME. The file can `import support`.
function(ttrace_python_test name)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME suite)
  add_test(NAME ${suite}.${name}
           COMMAND ${PROJECT_BINARY_DIR}/tests/python -m unittest ${ARGN} test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# Every folder with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
