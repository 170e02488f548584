#include "plugin/clang/callees.h"

#include "plugin/clang/abi.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ttrace
{

constexpr plan_callee unknownCode = {PLAN_NONE, false, false, false, false};

/* The next instruction that makes any code. */
static Instruction *nextReal(Instruction *instruction)
{
    while (instruction->isDebugOrPseudoInst() || instruction->isLifetimeStartOrEnd() ||
           isa<PHINode>(instruction))
        instruction = instruction->getNextNode();
    return instruction;
}

/* The return that a call leads straight to, in its own block or the next, or null. */
static ReturnInst *returnAfter(const CallInst &call)
{
    if (!call.isTailCall() || call.isInlineAsm() || isa<IntrinsicInst>(call))
        return nullptr;
    Instruction *next = nextReal(const_cast<CallInst &>(call).getNextNode());
    if (isa<BranchInst>(next) && next->getNumSuccessors() == 1)
        next = nextReal(&next->getSuccessor(0)->front());
    auto *exit = dyn_cast<ReturnInst>(next);
    if (!exit || !exit->getReturnValue())
        return exit;
    const Value *result = exit->getReturnValue();
    if (exit->getParent() != call.getParent())
        result = result->DoPHITranslation(exit->getParent(), call.getParent());
    return result == &call || isa<UndefValue>(result) ? exit : nullptr;
}

/* Gives a tail call a return of its own, so that the exit code of other paths is not in its way. */
static void separateReturn(CallInst &call)
{
    ReturnInst *shared = returnAfter(call);
    if (!shared || shared->getParent() == call.getParent())
        return;
    BasicBlock *block = call.getParent();
    Instruction *branch = block->getTerminator();
    Type *type = block->getParent()->getReturnType();
    if (type->isVoidTy())
        Builder(branch).CreateRetVoid();
    else
        Builder(branch).CreateRet(type == call.getType() ? cast<Value>(&call)
                                                         : UndefValue::get(type));
    shared->getParent()->removePredecessor(block, true);
    branch->eraseFromParent();
}

Callees::Callees(Module &module, const Functions &functions) : functions(functions)
{
    findJumps(module);
    for (const Function &function : module) {
        const Site *site = functions.siteOf(function);
        if (!site || !site->sampled() || isOffLimits(function))
            continue;
        bool closed = isClosed(function);
        bool trusts = closed && isCalledFromOwnCategory(function, *site);
        sampled[&function] = {site->number, site->category, closed, trusts};
        if (!function.isInterposable())
            known[&function] = {site->category, closed, trusts, false, false};
    }
}

void Callees::findJumps(Module &module)
{
    for (Function &function : module)
        if (!isOffLimits(function))
            for (Instruction &instruction : instructions(function))
                if (auto *call = dyn_cast<CallInst>(&instruction); call && returnAfter(*call))
                    tailCalls[&function].push_back(call);
    for (Function &function : module)
        if (tailCalls.count(&function) && function.hasAddressTaken())
            pointedAt[function.getFunctionType()].push_back(&function);
    for (Function &function : module) {
        for (CallInst *call : tailCalls.lookup(&function)) {
            const Function *callee = calleeOf(*call);
            if (mayLoop(*call))
                looping.insert(call);
            if (looping.contains(call) || (callee && functions.siteOf(*callee)))
                separateReturn(*call);
        }
    }
}

/* Whether a chain of tail calls from this one may come back to its function. Giving up a jump costs
 * stack, and keeping it costs an uncategorised callee its category. So a pointer is taken to lead
 * to the functions of its type whose address this file takes, and a function of another file to
 * come back if it is sampled and certain to be called. */
bool Callees::mayLoop(const CallInst &jump) const
{
    struct Link {
        const CallInst *call;
        bool guessed;
    };
    SmallVector<Link> pending = {{&jump, false}};
    SmallPtrSet<const Function *, 8> seen;
    auto reach = [&](const Function *function, bool guessed) {
        if (seen.insert(function).second)
            for (const CallInst *call : tailCalls.lookup(function))
                pending.push_back({call, guessed});
    };
    while (!pending.empty() && !seen.contains(jump.getFunction())) {
        auto [call, guessed] = pending.pop_back_val();
        const Function *callee = calleeOf(*call);
        if (!callee)
            for (const Function *target : pointedAt.lookup(call->getFunctionType()))
                reach(target, true);
        else if (!callee->isDeclaration())
            reach(callee, guessed);
        else if (!guessed && describeForeign(*callee).kind == SELECTION_SAMPLED)
            return true;
    }
    return seen.contains(jump.getFunction());
}

bool Callees::isClosed(const Function &function) const
{
    return function.hasLocalLinkage() && all_of(function.uses(), [&](const Use &use) {
               if (isa<BlockAddress>(use.getUser()))
                   return true;
               const auto *call = dyn_cast<CallBase>(use.getUser());
               return call && call->isCallee(&use) && !call->isMustTailCall() &&
                      !looping.contains(call) && !isOffLimits(*call->getFunction());
           });
}

bool Callees::isCalledFromOwnCategory(const Function &function, const Site &site) const
{
    return all_of(function.users(), [&](const User *user) {
        const auto *call = dyn_cast<CallBase>(user);
        const Site *origin = call ? functions.originOf(*call) : &site;
        return origin && origin->sampled() && origin->category == site.category;
    });
}

plan_function Callees::describe(const Function &function) const
{
    auto found = sampled.find(&function);
    return found != sampled.end() ? found->second
                                  : plan_function{PLAN_NONE, PLAN_NONE, false, false};
}

/* Like strlen or sin. What allocates is not, since the program may bring its own allocator. */
static bool isLibraryLeaf(const Function &function)
{
    return function.isDeclaration() &&
           (function.onlyReadsMemory() || function.onlyWritesMemory() ||
            function.onlyAccessesArgMemory()) &&
           describeForeign(function).system;
}

plan_callee Callees::describe(const CallBase &call)
{
    plan_callee result = unknownCode;
    if (const Function *callee = calleeOf(call)) {
        auto [entry, isNew] = known.try_emplace(callee, unknownCode);
        if (isNew)
            entry->second.leaf = isLibraryLeaf(*callee);
        result = entry->second;
    }
    result.may_loop = looping.contains(&call);
    return result;
}

plan_tail Callees::tailKind(const CallBase &call) const
{
    if (call.isMustTailCall())
        return PLAN_MUST_JUMP;
    const auto *plain = dyn_cast<CallInst>(&call);
    const ReturnInst *exit = plain ? returnAfter(*plain) : nullptr;
    return exit && exit->getParent() == call.getParent() ? PLAN_MAY_JUMP : PLAN_NOT_TAIL;
}

void Callees::learn(const Function &function, const plan_callee &summary)
{
    if (!function.isInterposable())
        known[&function] = summary;
}

} // namespace ttrace
