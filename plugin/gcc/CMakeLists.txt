set(TTRACE_GCC_COMPILERS "" CACHE STRING
    "More GCCs to build a back end for, such as a cross compiler. Each takes its version's place")

file(GLOB sources CONFIGURE_DEPENDS *.cc)

# Adds the back end for one C compiler, unless its major version has one.
function(add_gcc_back_end c_compiler)
  execute_process(COMMAND ${c_compiler} -dumpfullversion OUTPUT_VARIABLE version ERROR_QUIET)
  string(REGEX MATCH "^[0-9]+" major "${version}")
  ttrace_back_end_wanted(gcc-${major} wanted)
  if(NOT wanted OR NOT major GREATER_EQUAL 11 OR TARGET ttrace_gcc-${major})
    return()
  endif()
  execute_process(COMMAND ${c_compiler} -print-file-name=plugin
                  OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT EXISTS "${folder}/include/gcc-plugin.h")
    message(STATUS "No back end for ${c_compiler}: install gcc-${major}-plugin-dev")
    return()
  endif()
  message(STATUS "Back end gcc-${major}: ${c_compiler}")

  # The driver may have been found as cc; a link leads to its own name.
  if(NOT c_compiler MATCHES "gcc[^/]*$")
    file(REAL_PATH ${c_compiler} c_compiler)
  endif()
  string(REGEX REPLACE "g?cc([^/]*)$" "g++\\1" cxx_compiler ${c_compiler})
  ttrace_add_back_end(gcc-${major} ${c_compiler} ${cxx_compiler} ${sources})
  target_include_directories(ttrace_gcc-${major} SYSTEM PRIVATE ${folder}/include)
  target_compile_options(ttrace_gcc-${major} PRIVATE -fno-rtti -fno-exceptions)
  # Most of the time goes into GCC's headers, which a unity build reads once.
  set_target_properties(ttrace_gcc-${major} PROPERTIES
    CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

set(compilers ${TTRACE_GCC_COMPILERS})
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND compilers ${CMAKE_C_COMPILER})
endif()
cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST folders)
foreach(folder IN LISTS folders)
  file(GLOB found ${folder}/gcc-[1-9][0-9] ${folder}/gcc)
  list(REVERSE found)
  list(APPEND compilers ${found})
endforeach()
foreach(compiler IN LISTS compilers)
  add_gcc_back_end(${compiler})
endforeach()
