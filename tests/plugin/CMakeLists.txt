foreach(name attributes constructs selection sampled registration flags libraries hooks languages)
  ttrace_python_test(${name})
endforeach()
