# Cross-builds the runtime with Debian's gcc-aarch64-linux-gnu:
#
#     cmake -S . -B build/aarch64 --toolchain cmake/aarch64-linux-gnu.cmake
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

# These two run on the machine that builds, so they come from a native build.
set(TTRACE_BUILD_PLUGIN OFF CACHE BOOL "Build the compiler plugin")
set(TTRACE_BUILD_COMMAND OFF CACHE STRING "Build the ttrace command")
