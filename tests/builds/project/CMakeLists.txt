# A user's project: a program with a shared and a static library.
cmake_minimum_required(VERSION 3.16)
project(app C)

if(TTRACE_URL)
  include(FetchContent)
  FetchContent_Declare(ttrace GIT_REPOSITORY ${TTRACE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ttrace)
else()
  find_package(ttrace 0.1 REQUIRED)
endif()

add_library(shapes SHARED shapes.c)
ttrace_instrument(shapes FILTER app.filter)

add_library(numbers STATIC numbers.c)
ttrace_instrument(numbers)

add_executable(app main.c)
target_link_libraries(app PRIVATE shapes numbers)
ttrace_instrument(app FILTER app.filter)
