# What a project gets from ttrace, through find_package() and FetchContent alike:
#
#   ttrace_instrument(TARGET [FILTER FILE])   builds a program or library with the plugin
#   ttrace::runtime, ttrace::runtime_static   to link the runtime explicitly
#   ttrace::ttrace                            the command, for add_test() and custom commands
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.25)

function(ttrace_instrument target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FILTER "")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT TARGET ${target})
    message(FATAL_ERROR "ttrace: write ttrace_instrument(TARGET [FILTER FILE]), "
                        "after the add_executable() or add_library() that makes TARGET")
  endif()

  get_property(prefix GLOBAL PROPERTY TTRACE_PREFIX)
  set(plugin "-fplugin=${prefix}/lib/ttrace.so")
  set(flags "${plugin}")
  if(DEFINED arg_FILTER)
    get_filename_component(filter "${arg_FILTER}" ABSOLUTE)
    list(APPEND flags "-fplugin-arg-ttrace-filter=${filter}")
  endif()
  foreach(flag IN LISTS flags)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flag}>")
  endforeach()

  # The target's own headers may include ttrace.h.
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${prefix}/include>")

  # With -flto, GCC finishes its work in the link, which for a static library is its user's.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_link_options(${target} PRIVATE "${plugin}")
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${plugin}>")
    endif()
  endif()

  if(TARGET ttrace_build)
    add_dependencies(${target} ttrace_build)
  endif()
endfunction()

# Makes the tree that has, or will have, `config_folder` as its lib/cmake/ttrace the one to use.
function(_ttrace_import config_folder)
  if(TARGET ttrace::runtime)
    return()
  endif()
  get_filename_component(config_folder "${config_folder}" REALPATH)
  get_filename_component(prefix "${config_folder}/../../.." ABSOLUTE)
  set_property(GLOBAL PROPERTY TTRACE_PREFIX "${prefix}")

  add_library(ttrace::runtime SHARED IMPORTED GLOBAL)
  add_library(ttrace::runtime_static STATIC IMPORTED GLOBAL)
  add_executable(ttrace::ttrace IMPORTED GLOBAL)
  set_target_properties(ttrace::runtime PROPERTIES IMPORTED_LOCATION "${prefix}/lib/libttrace.so")
  # These two libraries are part of libc itself from glibc 2.34 on.
  set_target_properties(ttrace::runtime_static PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/libttrace.a" INTERFACE_LINK_LIBRARIES "-ldl;-lpthread")
  set_target_properties(ttrace::runtime ttrace::runtime_static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
  set_target_properties(ttrace::ttrace PROPERTIES IMPORTED_LOCATION "${prefix}/bin/ttrace")
endfunction()

cmake_policy(POP)
