# What the exports need generated: the HTML report's page, and the code for pprof's messages.
set(page_folder ${PROJECT_SOURCE_DIR}/cli/html)
file(GLOB page_files CONFIGURE_DEPENDS ${page_folder}/*)
add_custom_command(
  OUTPUT page.c
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page_folder}/page.html -DOUTPUT=page.c -P
          ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake ${page_files}
  VERBATIM)

add_custom_command(
  OUTPUT pprof.pb-c.c pprof.pb-c.h
  COMMAND ${TTRACE_PROTOC_C} --c_out=. --proto_path=${CMAKE_CURRENT_SOURCE_DIR} pprof.proto
  DEPENDS pprof.proto
  VERBATIM)

add_library(ttrace_generated STATIC page.c pprof.pb-c.c)
target_include_directories(ttrace_generated SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ttrace_generated PUBLIC PkgConfig::PROTOBUF_C)
