find_package(PkgConfig REQUIRED)
pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET libbsd ncursesw smartcols yajl zlib)

add_subdirectory(export)

# All but main() is a library, for the tests' sake.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(ttrace_cli STATIC ${sources})
target_link_libraries(ttrace_cli PUBLIC ttrace_common ttrace_generated PkgConfig::CLI_LIBRARIES m)

add_executable(ttrace_command main.c)
set_target_properties(ttrace_command PROPERTIES OUTPUT_NAME ttrace)
target_link_libraries(ttrace_command PRIVATE ttrace_cli)
install(TARGETS ttrace_command DESTINATION bin)
