/* Functions that GCC makes up: thunks, initialisers and their like.
 *
 * Inlined code is known by its lexical block, and GCC gives it one only if the call had one. The
 * calls in these functions may have none, and what is inlined there would lose its category. */
#ifndef TTRACE_GCC_MADE_FUNCTIONS_H
#define TTRACE_GCC_MADE_FUNCTIONS_H

#include "plugin/gcc/host.h"

namespace ttrace
{

/* Call it before inlining. */
void keep_origins_in_made_functions();

} // namespace ttrace

#endif
