/* The attributes `ttrace` and `no_ttrace`. */
#ifndef TTRACE_GCC_ATTRIBUTES_H
#define TTRACE_GCC_ATTRIBUTES_H

#include "plugin/selection.h"

#include "plugin/gcc/host.h"

namespace ttrace
{

void register_attributes();

/* Fills in what the attributes of a function's declarations say. */
void read_attributes(tree decl, selection_function *function);

} // namespace ttrace

#endif
