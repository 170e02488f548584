/* Finds the facts for the rules of plugin/plan/linkage.h, and tells the planner what a call does to
 * the word. */
#ifndef TTRACE_CLANG_CALLEES_H
#define TTRACE_CLANG_CALLEES_H

#include "plugin/clang/functions.h"
#include "plugin/plan/linkage.h"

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
    void addJumps(std::vector<jump> &jumps, const CallInst &call) const;
    bool mayLoop(const CallInst &call);
    bool isJumpedTo(const Function &function) const;
    bool isCalledFromOwnCategory(const Function &function, const Site &site) const;

    const Functions &functions;
    DenseMap<const Function *, SmallVector<CallInst *, 2>> tailCalls;
    DenseMap<const FunctionType *, SmallVector<const Function *, 2>> pointedAt; /* and jump on */
    std::map<const void *, std::vector<jump>> jumpsByFunction;
    SmallPtrSet<const CallBase *, 16> looping;
    DenseMap<const Function *, plan_callee> known;
    DenseMap<const Function *, plan_function> sampled;
};

} // namespace ttrace

#endif
