ttrace_python_test(ranks)

# The test builds the program itself. This only tells the linter where mpi.h is.
pkg_check_modules(OPEN_MPI QUIET IMPORTED_TARGET ompi-c)
if(OPEN_MPI_FOUND)
  add_library(ranks_program OBJECT EXCLUDE_FROM_ALL ranks.c)
  target_link_libraries(ranks_program PRIVATE PkgConfig::OPEN_MPI)
endif()
