#include "plugin/clang/library_calls.h"

#include "plugin/clang/compilation.h"
#include "plugin/clang/timed.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ttrace
{

static bool isAtMost(const Value *length, uint64_t most)
{
    const auto *constant = dyn_cast<ConstantInt>(length);
    return constant && constant->getLimitedValue() <= most;
}

/* Whether the code generator will put instructions in the call's place. It does not say before it
 * has, so this follows its usual choices. */
static bool willBeExpanded(const CallBase &call, StringRef symbol)
{
    const Function &host = *call.getFunction();
    if (const auto *block = dyn_cast<MemIntrinsic>(&call)) {
        bool wide = !targetsX86(*host.getParent()) ||
                    host.getFnAttribute("target-features").getValueAsString().contains("+avx");
        return isAtMost(block->getLength(), (wide ? 256 : 128) * (isa<MemSetInst>(block) ? 2 : 1));
    }
    if (host.hasOptNone() || call.isNoBuiltin())
        return false;
    if ((symbol == "memcmp" || symbol == "bcmp") && call.arg_size() == 3)
        return isAtMost(call.getArgOperand(2), symbol == "bcmp" ? 64 : 16);
    return symbol == "sqrt" || symbol == "sqrtf";
}

static void selectCallsIn(Function &function, Functions &functions)
{
    for (Instruction &instruction : instructions(function)) {
        auto *call = dyn_cast<CallBase>(&instruction);
        const Function *callee = call ? calleeOf(*call) : nullptr;
        std::string symbol = callee ? librarySymbol(*callee) : "";
        if (symbol.empty() || call->isMustTailCall() || call->hasFnAttr(Attribute::ReturnsTwice) ||
            willBeExpanded(*call, symbol))
            continue;
        functions.selectCall(*call, symbol);
        const Site *site = functions.siteOfCall(*call);
        if (auto *plain = dyn_cast<CallInst>(call); plain && site && site->timed())
            plain->setTailCall(false);
    }
}

void selectLibraryCalls(Module &module, Functions &functions)
{
    if (selection_filter_path(compilation().choices))
        for (Function &function : module)
            if (!isOffLimits(function) && !isNeverTraced(function))
                selectCallsIn(function, functions);
}

void timeLibraryCalls(Module &module, const Functions &functions)
{
    std::vector<std::pair<CallBase *, const Site *>> timed;
    for (Function &function : module)
        for (Instruction &instruction : instructions(function))
            if (auto *call = dyn_cast<CallBase>(&instruction))
                if (const Site *site = functions.siteOfCall(*call); site && site->timed())
                    timed.emplace_back(call, site);
    for (auto [call, site] : timed)
        timeCall(*call, *site);
}

} // namespace ttrace
