# Each NAME_fuzz.c is a target, and corpus/NAME holds its seeds and what it has found. The tests
# replay those; scripts/fuzz looks for more.
option(TTRACE_FUZZ "Build the fuzz targets with libFuzzer and the sanitizers (needs Clang)" OFF)

if(TTRACE_FUZZ)
  set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  target_compile_options(ttrace_common PUBLIC ${sanitizers})
  target_link_options(ttrace_common PUBLIC ${sanitizers})
endif()

add_library(ttrace_exercise STATIC exercise.c)
target_link_libraries(ttrace_exercise PUBLIC ttrace_cli)

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS targets)
  cmake_path(GET source STEM target)
  string(REPLACE _fuzz "" name ${target})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ttrace_exercise)
  if(TTRACE_FUZZ)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE replay.c)
  endif()
  file(GLOB inputs CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME fuzz.${name} COMMAND ${target} ${inputs})
endforeach()
