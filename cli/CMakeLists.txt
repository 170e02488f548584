find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(CLI_LIBRARIES IMPORTED_TARGET libbsd ncursesw smartcols yajl zlib)
  pkg_check_modules(PROTOBUF_C IMPORTED_TARGET libprotobuf-c)
endif()
find_program(TTRACE_PROTOC_C protoc-c)
if(NOT CLI_LIBRARIES_FOUND OR NOT PROTOBUF_C_FOUND OR NOT TTRACE_PROTOC_C)
  set(advice "ttrace: the command needs packages that are missing; run scripts/install-deps")
  if(NOT TTRACE_BUILD_COMMAND STREQUAL AUTO)
    message(FATAL_ERROR "${advice}")
  endif()
  message(WARNING "${advice}")
  return()
endif()

add_subdirectory(export)

# All but main() is a library, for the tests' sake.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(ttrace_cli STATIC ${sources})
target_link_libraries(ttrace_cli PUBLIC ttrace_common ttrace_generated PkgConfig::CLI_LIBRARIES m pthread)

add_executable(ttrace_command main.c)
set_target_properties(ttrace_command PROPERTIES OUTPUT_NAME ttrace)
target_link_libraries(ttrace_command PRIVATE ttrace_cli)
install(TARGETS ttrace_command DESTINATION bin)

install(FILES completion/ttrace.bash DESTINATION share/bash-completion/completions RENAME ttrace)
install(FILES completion/_ttrace DESTINATION share/zsh/site-functions)

find_program(TTRACE_SCDOC scdoc)
if(TTRACE_SCDOC)
  set(man_source ${PROJECT_SOURCE_DIR}/docs/man/ttrace.1.scd)
  add_custom_command(OUTPUT ttrace.1 COMMAND ${TTRACE_SCDOC} < ${man_source} > ttrace.1
                     DEPENDS ${man_source})
  add_custom_target(ttrace_man_page ALL DEPENDS ttrace.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ttrace.1 DESTINATION share/man/man1)
endif()
