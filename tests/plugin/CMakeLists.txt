foreach(name attributes selection sampled registration flags)
  ttrace_python_test(${name})
endforeach()
