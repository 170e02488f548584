/* Surgery on a function's control-flow graph, in SSA form or before it. It knows nothing of
 * tracing, and leaves virtual operands and new variables for GCC to rename. */
#ifndef TTRACE_GCC_FLOW_H
#define TTRACE_GCC_FLOW_H

#include "plugin/gcc/host.h"

namespace ttrace
{

/* All the calls of the function in hand. */
std::vector<gcall *> calls_of(function *fun);

void append(basic_block block, gimple_seq statements);

/* Whether nothing may follow the call in its block. */
bool ends_block(gcall *call);

/* Splits the call's block to make an edge that leads to it. */
edge edge_before(gcall *call);

/* The edges by which control leaves the call, on returning and to its landing pad. */
std::vector<edge> edges_after(gcall *call);

/* Puts `test; if (value CODE 0) then;` on an edge. */
void insert_if(edge way, gimple_seq test, tree value, tree_code code, gimple_seq then,
               profile_probability odds);

/* A landing pad that runs the statements, and then unwinds on. */
eh_landing_pad make_cleanup(function *fun, gimple_seq statements);

/* Gives a landing pad to a call that unwinds out of the function. */
void unwind_to(gcall *call, eh_landing_pad pad);

/* The unwinder passes over a frame whose handlers are all for other types, unless it has a cleanup.
 * After this it enters every landing pad, which then resumes unwinding. */
void stop_for_all_exceptions(function *fun);

} // namespace ttrace

#endif
