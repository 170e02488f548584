find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# ttrace_unit_test(NAME [LIBRARY...]) builds and runs NAME_test.c of the current folder.
function(ttrace_unit_test name)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE ${ARGN} ttrace_common PkgConfig::CMOCKA)
  add_test(NAME unit.${name} COMMAND ${name}_test)
endfunction()

# Every folder with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
