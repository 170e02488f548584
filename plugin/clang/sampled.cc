#include "plugin/clang/sampled.h"

#include "plugin/clang/abi.h"
#include "plugin/clang/actions.h"
#include "plugin/clang/callees.h"
#include "plugin/plan/plan.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ttrace
{
namespace
{

/* Runs for each call of the function. It is a little above what __builtin_expect gives. */
constexpr float rareFrequency = 0.001F;

/* Roughly, in ordinary instructions. */
constexpr float slowInstruction = 15;

float weightOfCall(const CallBase &call)
{
    if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
        if (StringRef(assembly->getAsmString()).trim().empty())
            return 0;
        return assembly->hasSideEffects() ? PLAN_HEAVY : 1;
    }
    if (const auto *block = dyn_cast<MemIntrinsic>(&call)) {
        const auto *size = dyn_cast<ConstantInt>(block->getLength());
        return size ? 1 + static_cast<float>(size->getZExtValue()) / 16 : PLAN_HEAVY;
    }
    if (!librarySymbol(*call.getCalledFunction()).empty())
        return PLAN_HEAVY;
    if (call.getIntrinsicID() == Intrinsic::sqrt)
        return slowInstruction;
    return cast<IntrinsicInst>(call).isAssumeLikeIntrinsic() ? 0 : 1;
}

/* Of an instruction that calls no function. */
float weightOf(const Instruction &instruction)
{
    if (const auto *call = dyn_cast<CallBase>(&instruction))
        return weightOfCall(*call);
    switch (instruction.getOpcode()) {
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem:
    case Instruction::FDiv:
    case Instruction::FRem:
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
    case Instruction::Fence:
        return slowInstruction;
    case Instruction::PHI:
    case Instruction::Alloca:
    case Instruction::LandingPad:
    case Instruction::GetElementPtr:
    case Instruction::ExtractValue:
    case Instruction::InsertValue:
    case Instruction::Freeze:
    case Instruction::Unreachable:
    case Instruction::BitCast:
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
        return 0;
    default:
        return 1;
    }
}

bool callsFunction(const Instruction &instruction)
{
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && (isa<InvokeInst>(call) || (!call->isInlineAsm() && !isa<IntrinsicInst>(call)));
}

/* One function, as the planner sees it. */
class Description
{
public:
    Description(Function &function, const Functions &functions, Callees &callees)
        : function(function), functions(functions), callees(callees)
    {
        plan_function facts = callees.describe(function);
        planner = plan_create(&facts);
        DominatorTree dominators(function);
        LoopInfo loops(dominators);
        BranchProbabilityInfo probabilities(function, loops, nullptr, &dominators);
        addBlocks(BlockFrequencyInfo(function, probabilities, loops));
        for (BasicBlock &block : function)
            addEdges(block, probabilities);
    }

    Description(const Description &) = delete;
    ~Description() { plan_destroy(planner); }

    plan_result solve() { return plan_solve(planner); }
    const Blocks &rareBlocks() const { return rare; }

private:
    void addBlocks(const BlockFrequencyInfo &frequencies)
    {
        auto count = [&](const BasicBlock &block) {
            return static_cast<float>(frequencies.getBlockFreq(&block).getFrequency());
        };
        for (BasicBlock &block : function) {
            float frequency = count(block) / count(function.front());
            numbers[&block] = plan_add_block(planner, &block, frequency);
            if (frequency < rareFrequency || isa<UnreachableInst>(block.getTerminator()))
                rare.insert(&block);
            for (Instruction &instruction : block)
                addStep(instruction);
        }
    }

    void addStep(Instruction &instruction)
    {
        plan_step step{};
        step.handle = &instruction;
        step.callee.category = PLAN_NONE;
        auto *call = dyn_cast<CallBase>(&instruction);
        const Site *library = call ? functions.siteOfCall(*call) : nullptr;
        if (library || callsFunction(instruction)) {
            describeCall(*call, step);
        } else if (isBeforeHookLoad(instruction)) {
            step.kind = PLAN_CALL;
        } else if (isa<ReturnInst, ResumeInst>(instruction)) {
            step.kind = PLAN_EXIT;
        } else {
            step.kind = PLAN_WORK;
            step.weight = hasOrigin(instruction) ? weightOf(instruction) : 0;
            if (step.weight == 0)
                return;
        }
        step.origin = originOf(instruction.getDebugLoc());
        if (library)
            describeLibraryCall(*call, *library, step);
        plan_add_step(planner, &step);
    }

    void describeLibraryCall(const CallBase &call, const Site &site, plan_step &step)
    {
        if (site.timed()) {
            step.callee.leaf = false; /* its hook reads the word */
            return;
        }
        step.origin = plan_add_library_call(planner, step.origin, site.number, site.category);
        step.callee.site_suffices =
            site.choice.may_be_traced && none_of(call.args(), [](const Value *argument) {
                return isa<Function>(argument->stripPointerCasts());
            });
    }

    void describeCall(CallBase &call, plan_step &step)
    {
        step.kind = isScopeHook(call) ? PLAN_SCOPE_HOOK : PLAN_CALL;
        step.callee = callees.describe(call);
        step.tail = callees.tailKind(call);
        if (isa<InvokeInst>(call))
            step.unwinding = PLAN_TO_LANDING_PAD;
        else if (unwindsToCaller(call))
            step.unwinding = PLAN_TO_CALLER;
    }

    /* The optimiser drops the location of what it moves out of a loop, or merges. */
    bool hasOrigin(const Instruction &instruction) const
    {
        return instruction.getDebugLoc() || !function.getSubprogram();
    }

    int originOf(const DILocation *location)
    {
        if (!isInlined(location, function))
            return 0;
        std::pair key(location->getScope(), location->getInlinedAt());
        if (auto known = origins.find(key); known != origins.end())
            return known->second;
        int origin = originOf(location->getInlinedAt());
        if (const Site *site = functions.siteOf(*location->getScope()->getSubprogram()))
            origin = site->timed() ? plan_add_origin(planner, origin, PLAN_NONE, PLAN_NONE)
                                   : plan_add_origin(planner, origin, site->number, site->category);
        return origins[key] = origin;
    }

    void addEdges(BasicBlock &block, const BranchProbabilityInfo &probabilities)
    {
        Instruction *last = block.getTerminator();
        SmallMapVector<BasicBlock *, float, 4> targets;
        for (unsigned i = 0; i < last->getNumSuccessors(); i++)
            targets[last->getSuccessor(i)] +=
                static_cast<float>(probabilities.getEdgeProbability(&block, i).getNumerator()) /
                static_cast<float>(BranchProbability::getDenominator());
        for (auto [target, probability] : targets) {
            plan_edge_kind kind = target->isEHPad()                       ? PLAN_EDGE_UNWIND
                                  : isa<IndirectBrInst, CallBrInst>(last) ? PLAN_EDGE_FIXED
                                                                          : PLAN_EDGE_PLAIN;
            edges.push_back({&block, target});
            plan_add_edge(planner, numbers[&block], numbers[target], kind, probability,
                          &edges.back());
        }
    }

    Function &function;
    const Functions &functions;
    Callees &callees;
    plan *planner;
    DenseMap<const BasicBlock *, int> numbers;
    DenseMap<std::pair<DILocalScope *, DILocation *>, int> origins;
    std::deque<Edge> edges;
    Blocks rare;
};

/* Callees before callers, as far as recursion allows. */
SetVector<Function *> planningOrder(Module &module)
{
    SetVector<Function *> order;
    CallGraph graph(module);
    for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
        for (CallGraphNode *node : *cycle)
            if (node->getFunction())
                order.insert(node->getFunction());
    for (Function &function : module)
        order.insert(&function);
    return order;
}

} // namespace

void sampleFunctions(Module &module, const Functions &functions)
{
    Callees callees(module, functions);
    for (Function *function : planningOrder(module)) {
        if (isOffLimits(*function))
            continue;
        Description description(*function, functions, callees);
        plan_result result = description.solve();
        applyActions(*function, functions, {result.actions, result.action_count},
                     description.rareBlocks());
        callees.learn(*function, result.summary);
    }
}

} // namespace ttrace
