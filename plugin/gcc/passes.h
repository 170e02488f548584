/* The back end's two passes, and what each does once for the object file. */
#ifndef TTRACE_GCC_PASSES_H
#define TTRACE_GCC_PASSES_H

#include "plugin/gcc/host.h"

namespace ttrace
{

/* As soon as something has been declared or defined: the front end folds calls as it parses. */
void review_declaration(tree decl);

/* Right after gimplification: chooses, and inserts timed scopes and the hooks of special calls. */
unsigned early_pass(function *fun);

/* When every function of the source has had the early pass. */
void finish_early_passes();

/* After the last optimisation of GIMPLE: inserts the stores of sampled code. */
unsigned late_pass(function *fun);

/* When a function has been compiled, and no pass is running. */
void finish_late_pass();

/* A function that does not exist. A unit with sampled code calls it, and the late pass takes the
 * call out, so that a link-time optimiser without the plugin stops with an error. */
constexpr char late_pass_check[] = "ttrace_needs_the_plugin_on_the_link_line";

} // namespace ttrace

#endif
