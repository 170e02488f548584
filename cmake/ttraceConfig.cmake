# What find_package(ttrace) reads, from lib/cmake/ttrace of a tree that may have been moved.
if(CMAKE_VERSION VERSION_LESS 3.16)
  set(ttrace_NOT_FOUND_MESSAGE "ttrace needs CMake 3.16 or later")
  set(ttrace_FOUND FALSE)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ttraceInstrument.cmake")
_ttrace_import("${CMAKE_CURRENT_LIST_DIR}")
