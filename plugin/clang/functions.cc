#include "plugin/clang/functions.h"

#include "plugin/clang/ir.h"
#include "plugin/clang/pipeline.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ttrace
{

/* Attributes, because the optimiser copies those to a function's clones. */
static const char siteAttribute[] = "ttrace-site";
static const char offLimitsAttribute[] = "ttrace-off-limits";

bool isOffLimits(const Function &function)
{
    return function.isDeclaration() || function.hasFnAttribute(Attribute::Naked) ||
           function.hasFnAttribute(offLimitsAttribute);
}

/* An ifunc's resolver, and so whatever it calls, may run before there are thread-locals. */
static void protectResolver(Function *function)
{
    if (!function || isOffLimits(*function))
        return;
    function->addFnAttr(offLimitsAttribute);
    for (Instruction &instruction : instructions(*function))
        if (auto *call = dyn_cast<CallBase>(&instruction))
            protectResolver(calleeOf(*call));
}

static bool hasLoopOrCall(const Function &function)
{
    for (const Instruction &instruction : instructions(function)) {
        const auto *call = dyn_cast<CallBase>(&instruction);
        if (call && !isa<IntrinsicInst>(call) && !call->isInlineAsm())
            return true;
    }
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
    FindFunctionBackedges(function, backEdges);
    return !backEdges.empty();
}

/* The body of an OpenMP construct, or a wrapper around one. */
static bool isOutlined(const Function &function)
{
    return function.hasLocalLinkage() && function.getName().contains(".omp_");
}

/* The source's function that an outlined body was taken from. */
static const Function *hostOf(const Value &outlined)
{
    for (const User *user : outlined.users()) {
        if (isa<ConstantExpr>(user))
            return hostOf(*user);
        if (const auto *instruction = dyn_cast<Instruction>(user)) {
            const Function *host = instruction->getFunction();
            if (host != &outlined)
                return isOutlined(*host) ? hostOf(*host) : host;
        }
    }
    return nullptr;
}

void Functions::select(Module &module)
{
    for (GlobalIFunc &ifunc : module.ifuncs())
        protectResolver(ifunc.getResolverFunction());
    for (Function &function : module) {
        bySubprogram[function.getSubprogram()] = nullptr; /* so that it is not taken for a clone */
        if (!isOffLimits(function))
            selectOne(function);
    }
    for (Function &function : module) {
        const Function *host = isOutlined(function) ? hostOf(function) : nullptr;
        const Site *site = host ? siteOf(*host) : nullptr;
        if (site && site->sampled())
            assign(function, *site);
    }
}

void Functions::selectOne(Function &function)
{
    std::string symbol = function.getName().str();
    std::optional<Declaration> declaration = compilation().describe(symbol);
    if (!declaration || declaration->delegates)
        return;
    selection_function &facts = declaration->facts;
    facts.symbol = symbol.c_str();
    facts.trivial = declaration->declaredInline && !hasLoopOrCall(function);
    selection_choice choice = selection_choose(compilation().choices, &facts);
    if (choice.kind == SELECTION_NONE)
        return;
    selection_list(compilation().choices, &facts, &choice);
    int category = categories.try_emplace(choice.category, categories.size()).first->second;
    int number = static_cast<int>(all.size());
    all.push_back({number, category, choice, symbol, declaration->reportedFile, facts.line});
    assign(function, all.back());
}

void Functions::assign(Function &function, const Site &site)
{
    function.addFnAttr(siteAttribute, std::to_string(site.number));
    if (const DISubprogram *subprogram = function.getSubprogram()) {
        bySubprogram[subprogram] = &site;
        byPlace[{subprogram->getRawName(), subprogram->getFile(), subprogram->getLine()}] = &site;
    }
}

const Site *Functions::siteOf(const Function &function) const
{
    size_t number;
    bool missing =
        function.getFnAttribute(siteAttribute).getValueAsString().getAsInteger(10, number);
    return missing ? nullptr : &all[number];
}

const Site *Functions::siteOf(const DISubprogram &subprogram) const
{
    if (auto known = bySubprogram.find(&subprogram); known != bySubprogram.end())
        return known->second;
    auto original =
        byPlace.find({subprogram.getRawName(), subprogram.getFile(), subprogram.getLine()});
    return original == byPlace.end() ? nullptr : original->second;
}

const Site *Functions::originOf(const Instruction &instruction) const
{
    const DILocation *location = instruction.getDebugLoc();
    for (; location && location->getInlinedAt(); location = location->getInlinedAt())
        if (const Site *site = siteOf(*location->getScope()->getSubprogram()))
            return site;
    return siteOf(*instruction.getFunction());
}

Foreign describeForeign(const Function &declaration)
{
    std::string symbol = declaration.getName().str();
    std::optional<Declaration> source = compilation().describe(symbol);
    if (!source)
        return {};
    source->facts.symbol = symbol.c_str();
    return {selection_choose(compilation().choices, &source->facts).kind, source->facts.system};
}

} // namespace ttrace
