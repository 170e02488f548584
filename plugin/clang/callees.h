/* What the planner (plugin/plan.h) needs to know across functions: which are closed, which tail
 * calls have to stay jumps, and what a call does to the word. */
#ifndef TTRACE_CLANG_CALLEES_H
#define TTRACE_CLANG_CALLEES_H

#include "plugin/clang/functions.h"
#include "plugin/plan/plan.h"

namespace ttrace
{

class Callees
{
public:
    Callees(Module &module, const Functions &functions);

    plan_function describe(const Function &function) const;
    plan_callee describe(const CallBase &call);
    plan_tail tailKind(const CallBase &call) const;

    /* Takes note of a function's plan, for the callers that are planned after it. */
    void learn(const Function &function, const plan_callee &summary);

private:
    void findJumps(Module &module);
    bool mayLoop(const CallInst &jump) const;
    bool isClosed(const Function &function) const;
    bool isCalledFromOwnCategory(const Function &function, const Site &site) const;

    const Functions &functions;
    DenseMap<const Function *, SmallVector<CallInst *, 2>> tailCalls;
    DenseMap<const FunctionType *, SmallVector<const Function *, 2>> pointedAt; /* and jump on */
    SmallPtrSet<const CallBase *, 16> looping;
    DenseMap<const Function *, plan_callee> known;
    DenseMap<const Function *, plan_function> sampled;
};

} // namespace ttrace

#endif
