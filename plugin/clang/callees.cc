#include "plugin/clang/callees.h"

#include "plugin/clang/abi.h"
#include "plugin/clang/compilation.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ttrace
{

constexpr plan_callee unknownCode = {PLAN_NONE, false, false, false, false, false};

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

static bool hasOnlyPlannedCallers(const Function &function)
{
    return function.hasLocalLinkage() && all_of(function.uses(), [&](const Use &use) {
               const auto *call = dyn_cast<CallBase>(use.getUser());
               return isa<BlockAddress>(use.getUser()) ||
                      (call && call->isCallee(&use) && !isOffLimits(*call->getFunction()));
           });
}

Callees::Callees(Module &module, const Functions &functions) : functions(functions)
{
    findJumps(module);
    for (const Function &function : module) {
        const Site *site = functions.siteOf(function);
        if (!site || !site->sampled() || isOffLimits(function))
            continue;
        linkage_facts facts = {site->number, site->category, hasOnlyPlannedCallers(function),
                               isJumpedTo(function), isCalledFromOwnCategory(function, *site)};
        plan_function described = sampled[&function] = linkage_of_function(&facts);
        if (!function.isInterposable())
            known[&function] = linkage_of_callee(&described);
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
    for (const auto &[function, calls] : tailCalls)
        for (const CallInst *call : calls)
            addJumps(jumpsByFunction[function], *call);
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

/* To LLVM all pointers are alike, so a call's type cannot tell that it is of its caller's kind. */
void Callees::addJumps(std::vector<jump> &jumps, const CallInst &call) const
{
    const Function *callee = calleeOf(call);
    if (!callee)
        for (const Function *candidate : pointedAt.lookup(call.getFunctionType()))
            jumps.push_back({JUMP_TO_CANDIDATE, candidate});
    else if (!callee->isDeclaration())
        jumps.push_back({JUMP_TO_FUNCTION, callee});
    else if (describeForeign(*callee).kind == SELECTION_SAMPLED &&
             !selection_names_as_library(compilation().choices, callee->getName().str().c_str()))
        jumps.push_back({JUMP_TO_SAMPLED_ELSEWHERE, nullptr});
}

bool Callees::mayLoop(const CallInst &call)
{
    std::vector<jump> own;
    addJumps(own, call);
    auto list = [](const void *function, void *self) {
        const std::vector<jump> &all = static_cast<Callees *>(self)->jumpsByFunction[function];
        return jumps{all.data(), all.size()};
    };
    return linkage_may_loop(call.getFunction(), {own.data(), own.size()}, list, this);
}

bool Callees::isJumpedTo(const Function &function) const
{
    return any_of(function.users(), [&](const User *user) {
        const auto *call = dyn_cast<CallBase>(user);
        return call && (call->isMustTailCall() || looping.contains(call));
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
