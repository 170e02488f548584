/* Numbers the sampled sites and categories of a compilation, for the planner. */
#ifndef TTRACE_GCC_SITES_H
#define TTRACE_GCC_SITES_H

#include "plugin/plan/plan.h"

#include "plugin/gcc/choice.h"

namespace ttrace
{

struct Numbers {
    int site = PLAN_NONE; /* both, unless the function is sampled */
    int category = PLAN_NONE;
    bool timed = false;
};

Numbers numbers_of(tree decl);
Numbers numbers_of_calls(tree callee); /* of choice_for_calls() */
site site_numbered(int number);

/* Gives slots to the sampled functions that will be emitted. In the order of the source, and not of
 * compilation, their table seldom has to name a file. */
void reserve_sites();

} // namespace ttrace

#endif
