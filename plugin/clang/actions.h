/* Carries out the planner's actions (plugin/plan/plan.h) on a function. */
#ifndef TTRACE_CLANG_ACTIONS_H
#define TTRACE_CLANG_ACTIONS_H

#include "plugin/clang/functions.h"
#include "plugin/plan/plan.h"

namespace ttrace
{

/* The handle of an edge. That of a block is its BasicBlock, and that of a step its Instruction. */
struct Edge {
    BasicBlock *from;
    BasicBlock *to;
};

using Blocks = SmallPtrSet<const BasicBlock *, 16>;

/* In the `rare` blocks, small code matters more than fast code. */
void applyActions(Function &function, const Functions &functions, ArrayRef<plan_action> actions,
                  const Blocks &rare);

} // namespace ttrace

#endif
