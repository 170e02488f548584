# One back end for each Clang whose development files are installed, as Debian lays them out.
set(TTRACE_LLVM_ROOTS "/usr/lib/llvm-*" CACHE STRING
    "Globs for the LLVM installations, with Clang's headers, to build back ends for")

file(GLOB sources CONFIGURE_DEPENDS *.cc)

function(add_clang_back_end root major)
  set(name clang-${major})
  ttrace_back_end_wanted(${name} wanted)
  if(NOT wanted OR major LESS 14 OR TARGET ttrace_${name})
    return()
  endif()
  ttrace_add_back_end(${name} ${root}/bin/clang ${root}/bin/clang++ ${sources})
  target_include_directories(ttrace_${name} SYSTEM PRIVATE ${root}/include)
  # Reading LLVM's headers is nearly all of the build's time, so the passes read them once. What
  # runs here is little beside the compiler's own work, and is not worth optimising.
  set_target_properties(ttrace_${name} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(ttrace_${name} PRIVATE -O0 -fno-rtti -fno-exceptions)
  # Debian's LLVM is built without assertions, and its headers must be read likewise.
  target_compile_definitions(ttrace_${name} PRIVATE NDEBUG)
endfunction()

set_source_files_properties(front_end.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB roots LIST_DIRECTORIES true ${TTRACE_LLVM_ROOTS})
foreach(root IN LISTS roots)
  set(config ${root}/include/llvm/Config/llvm-config.h)
  if(EXISTS ${config} AND EXISTS ${root}/include/clang/AST/Decl.h)
    file(STRINGS ${config} line REGEX "#define LLVM_VERSION_MAJOR ")
    string(REGEX MATCH "[0-9]+$" major "${line}")
    add_clang_back_end(${root} ${major})
  endif()
endforeach()
