foreach(name attributes constructs selection sampled registration flags)
  ttrace_python_test(${name})
endforeach()
