cmake_minimum_required(VERSION 3.21)
project(ttrace VERSION 0.1.0 LANGUAGES NONE
        DESCRIPTION "Self time by component for C and C++ programs")

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/Embedded.cmake)
  return()
endif()

enable_language(C)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(TTRACE_BUILD_PLUGIN "Build the compiler plugin" ON)
set(TTRACE_BUILD_COMMAND ON CACHE STRING
    "Build the ttrace command: ON, OFF, or AUTO for where its libraries are found")
option(TTRACE_BUILD_TESTS "Build the tests" OFF)
option(TTRACE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${TTRACE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE TTRACE_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

# The build folder has the layout of an installed tree, and can be used as one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
configure_file(include/ttrace.h include/ttrace.h COPYONLY)
install(FILES include/ttrace.h DESTINATION include)

add_subdirectory(common)
add_subdirectory(runtime)
if(TTRACE_BUILD_PLUGIN)
  enable_language(CXX)
  add_subdirectory(plugin)
endif()
if(TTRACE_BUILD_COMMAND)
  add_subdirectory(cli)
endif()
include(cmake/Package.cmake)
if(TTRACE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
