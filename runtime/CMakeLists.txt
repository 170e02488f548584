file(GLOB_RECURSE own_sources CONFIGURE_DEPENDS *.c)
list(FILTER own_sources EXCLUDE REGEX "/pin\\.c$")
file(GLOB shared_sources CONFIGURE_DEPENDS ../common/abi/*.c ../common/base/*.c
     ../common/profile/*.c ../common/recording/*.c ../common/trace/*.c)
list(FILTER shared_sources EXCLUDE REGEX "/(memory_heap|path)\\.c$")

# The names of the system calls, as the C library's headers have them.
execute_process(COMMAND ${CMAKE_C_COMPILER} -dM -E -include sys/syscall.h -x c /dev/null
                OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "define SYS_[a-z0-9_]+" calls "${macros}")
list(TRANSFORM calls REPLACE "define SYS_(.+)" "#ifdef __NR_\\1\nSYSTEM_CALL(\\1)\n#endif\n")
list(SORT calls)
list(JOIN calls "" calls)
file(CONFIGURE OUTPUT system_calls.inc CONTENT "${calls}")

# The runtime runs in signal handlers, in the program's allocator and on a thread without
# thread-local storage, whatever flags the project around it builds with.
add_compile_options(
  -O2 -ftls-model=initial-exec -fno-stack-protector -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:-mno-outline-atomics>)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_library(ttrace_runtime_objects OBJECT ${own_sources} ${shared_sources})
target_include_directories(ttrace_runtime_objects PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(ttrace_runtime_objects PUBLIC TTRACE_CHECKS=$<BOOL:${TTRACE_BUILD_TESTS}>)
# Intel's Skylake family does not cache the decoding of a jump that touches a 32-byte boundary.
include(CheckCCompilerFlag)
set(keep_jumps_aligned -mbranches-within-32B-boundaries)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(keep_jumps_aligned -Wa,${keep_jumps_aligned})
endif()
set(CMAKE_REQUIRED_QUIET ON)
check_c_compiler_flag(${keep_jumps_aligned} TTRACE_CAN_ALIGN_JUMPS)
set_source_files_properties(entry/hooks.c entry/openmp.c profiler/scope.c PROPERTIES COMPILE_OPTIONS
  "-fno-tree-vectorize;-falign-functions=64;$<$<BOOL:${TTRACE_CAN_ALIGN_JUMPS}>:${keep_jumps_aligned}>")
set_source_files_properties(base/freestanding.c PROPERTIES COMPILE_OPTIONS
  "-ffreestanding;$<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>")

add_library(ttrace_runtime SHARED $<TARGET_OBJECTS:ttrace_runtime_objects>)
# These two are part of libc itself from glibc 2.34 on.
target_link_libraries(ttrace_runtime PRIVATE dl pthread)
target_link_options(ttrace_runtime PRIVATE -fno-sanitize=all LINKER:-z,now,-z,nodelete,-z,defs)
set_target_properties(ttrace_runtime PROPERTIES OUTPUT_NAME ttrace SOVERSION 1)

# The archive has one object, whose internal names cannot clash with a program's.
add_library(ttrace_pin OBJECT entry/pin.c)
set(archived $<TARGET_OBJECTS:ttrace_runtime_objects> $<TARGET_OBJECTS:ttrace_pin>)
add_custom_command(OUTPUT ttrace.o
  COMMAND ${CMAKE_LINKER} -r -o ttrace.o ${archived}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ttrace.o
  DEPENDS ttrace_runtime_objects ttrace_pin ${archived}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(ttrace_runtime_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/ttrace.o)
set_target_properties(ttrace_runtime_static PROPERTIES
  OUTPUT_NAME ttrace LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

install(TARGETS ttrace_runtime ttrace_runtime_static DESTINATION lib)
