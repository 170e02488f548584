# cmake -DPAGE=page.html -DOUTPUT=page.c -P embed_page.cmake
#
# Puts a page's style sheets and scripts into it, and writes it as two C strings: what comes before
# the figures, and what comes after.
cmake_minimum_required(VERSION 3.21)

cmake_path(GET PAGE PARENT_PATH folder)
file(READ ${PAGE} page)

function(inline_files pattern tag)
  while(page MATCHES "${pattern}")
    file(READ ${folder}/${CMAKE_MATCH_1} text)
    string(REPLACE "${CMAKE_MATCH_0}" "<${tag}>\n${text}</${tag}>" page "${page}")
  endwhile()
  set(page "${page}" PARENT_SCOPE)
endfunction()

function(append_string name text)
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(APPEND ${OUTPUT} "const unsigned char ${name}[] = {${bytes}0};\n")
endfunction()

inline_files("<link rel=\"stylesheet\" href=\"([a-z_]+\\.css)\">" style)
inline_files("<script src=\"([a-z_]+\\.js)\"></script>" script)

string(REGEX MATCH "^(.*)@REPORT@(.*)$" page "${page}")
file(WRITE ${OUTPUT} "")
append_string(html_page_start "${CMAKE_MATCH_1}")
append_string(html_page_end "${CMAKE_MATCH_2}")
