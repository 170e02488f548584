# ttrace inside another project, through FetchContent or add_subdirectory().
#
# It is built as a project of its own. The host's flags must not reach it: a compiler cannot load a
# plugin that was built with a sanitizer, and a Debug runtime would distort every figure.
include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/ttraceInstrument.cmake)

set(prefix ${PROJECT_BINARY_DIR}/tree)
set(back_ends "")
set(arguments -DCMAKE_BUILD_TYPE=Release)
foreach(language C CXX)
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
  if(CMAKE_${language}_COMPILER_ID STREQUAL GNU)
    list(APPEND back_ends gcc-${major})
  elseif(CMAKE_${language}_COMPILER_ID STREQUAL Clang)
    list(APPEND back_ends clang-${major})
  endif()
  if(major)
    list(APPEND arguments -DCMAKE_${language}_COMPILER=${CMAKE_${language}_COMPILER})
  endif()
  list(APPEND arguments -DCMAKE_${language}_FLAGS=)
endforeach()
foreach(kind EXE MODULE SHARED)
  list(APPEND arguments -DCMAKE_${kind}_LINKER_FLAGS=)
endforeach()

if(NOT back_ends)
  message(FATAL_ERROR "ttrace: it needs GCC or Clang; enable C or CXX with one before adding it")
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "ttrace: a cross build needs an installed ttrace; use find_package(ttrace)")
endif()
list(REMOVE_DUPLICATES back_ends)
list(JOIN back_ends "|" back_ends)

# The command's libraries are no reason to fail a build that only wants to be traced.
set(TTRACE_BUILD_COMMAND AUTO CACHE STRING "Build the ttrace command: ON, OFF or AUTO")

# One optimised tree serves all of the host's configurations.
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")

ExternalProject_Add(ttrace_build
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${prefix}
  LIST_SEPARATOR |
  CMAKE_GENERATOR ${generator}
  CMAKE_ARGS ${arguments} -DTTRACE_BACKENDS=${back_ends}
             -DTTRACE_BUILD_COMMAND=${TTRACE_BUILD_COMMAND}
             -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
  BUILD_BYPRODUCTS ${prefix}/lib/libttrace.so ${prefix}/lib/libttrace.a ${prefix}/bin/ttrace
  INSTALL_COMMAND "")
file(GLOB_RECURSE sources cli/* common/* include/* plugin/* runtime/*)
ExternalProject_Add_StepDependencies(ttrace_build build ${sources})

file(MAKE_DIRECTORY ${prefix}/include ${prefix}/lib/cmake/ttrace)
_ttrace_import(${prefix}/lib/cmake/ttrace)
foreach(target runtime runtime_static ttrace)
  add_dependencies(ttrace::${target} ttrace_build)
endforeach()
