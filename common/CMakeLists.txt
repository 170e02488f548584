# For the plugin, the command and the tests. The runtime compiles what it shares with its own flags.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ttrace_common STATIC ${sources})
