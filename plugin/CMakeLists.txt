set(TTRACE_BACKENDS "" CACHE STRING
    "The back ends to build, such as gcc-12;clang-19. Empty: all whose development files are found")

# What the back ends share. It is C, and takes only the demangler from the C++ library.
file(GLOB sources CONFIGURE_DEPENDS *.c plan/*.c)
list(FILTER sources EXCLUDE REGEX "/loader\\.c$")
add_library(ttrace_selection STATIC ${sources})
target_link_libraries(ttrace_selection PUBLIC ttrace_common stdc++ ${CMAKE_DL_LIBS})

# -fplugin=ttrace.so is a plain dlopen(), and ldconfig passes over a file whose name does not start
# with "lib". So the loader has such a name, and ttrace.so is its SONAME and a link to it.
add_library(ttrace_plugin MODULE loader.c heap.c own_path.c)
set_target_properties(ttrace_plugin PROPERTIES OUTPUT_NAME ttrace-plugin)
target_link_options(ttrace_plugin PRIVATE LINKER:-soname,ttrace.so)
target_link_libraries(ttrace_plugin PRIVATE ${CMAKE_DL_LIBS})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK libttrace-plugin.so ${PROJECT_BINARY_DIR}/lib/ttrace.so SYMBOLIC)
install(TARGETS ttrace_plugin LIBRARY DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/lib/ttrace.so DESTINATION lib)

# ttrace_back_end_wanted(NAME RESULT): whether to build NAME, such as gcc-12.
function(ttrace_back_end_wanted name result)
  if(NOT TTRACE_BACKENDS OR name IN_LIST TTRACE_BACKENDS)
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# ttrace_add_back_end(NAME C_COMPILER CXX_COMPILER SOURCE...) makes the target ttrace_NAME, which
# builds and installs lib/ttrace/NAME.so. The tests try it with those two compilers.
function(ttrace_add_back_end name c_compiler cxx_compiler)
  add_library(ttrace_${name} MODULE ${ARGN})
  set_target_properties(ttrace_${name} PROPERTIES
    OUTPUT_NAME ${name} PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/ttrace>)
  target_link_libraries(ttrace_${name} PRIVATE ttrace_selection)
  add_dependencies(ttrace_${name} ttrace_plugin)
  install(TARGETS ttrace_${name} LIBRARY DESTINATION lib/ttrace)
  set_property(GLOBAL APPEND PROPERTY TTRACE_BACK_ENDS ${name})
  set_property(GLOBAL APPEND PROPERTY TTRACE_COMPILERS "${name}=${c_compiler}=${cxx_compiler}")
endfunction()

add_subdirectory(gcc)
add_subdirectory(clang)

get_property(back_ends GLOBAL PROPERTY TTRACE_BACK_ENDS)
set(advice "gcc-N needs gcc-N-plugin-dev, and clang-N needs libclang-N-dev and llvm-N-dev. "
           "`scripts/install-deps gcc-12` installs such packages")
foreach(name IN LISTS TTRACE_BACKENDS)
  if(NOT name IN_LIST back_ends)
    message(FATAL_ERROR "ttrace: cannot build the back end ${name}: " ${advice})
  endif()
endforeach()
if(back_ends)
  list(JOIN back_ends ", " back_ends)
  message(STATUS "ttrace's back ends: ${back_ends}")
else()
  message(WARNING "ttrace: no compiler can use this build: " ${advice})
endif()
