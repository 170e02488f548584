/* The code with which a module finds the runtime: find_runtime() of common/abi/abi.h. */
#ifndef TTRACE_GCC_BOOTSTRAP_H
#define TTRACE_GCC_BOOTSTRAP_H

#include "plugin/gcc/trees.h"

namespace ttrace
{

/* A statement of the current function that sets `enroll` to the runtime's entry point, or NULL. */
tree find_runtime(tree enroll);

} // namespace ttrace

#endif
