#include "plugin/clang/functions.h"

#include "plugin/calls.h"
#include "plugin/clang/compilation.h"
#include "plugin/clang/ir.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ttrace
{

/* Attributes, because the optimiser copies those to a function's clones. */
static const char siteAttribute[] = "ttrace-site";
static const char offLimitsAttribute[] = "ttrace-off-limits";
static const char neverAttribute[] = "ttrace-never";

bool isOffLimits(const Function &function)
{
    return function.isDeclaration() || function.hasFnAttribute(Attribute::Naked) ||
           function.hasFnAttribute(offLimitsAttribute);
}

void putOffLimits(Function &function)
{
    function.addFnAttr(offLimitsAttribute);
}

bool isNeverTraced(const Function &function)
{
    return function.hasFnAttribute(neverAttribute);
}

/* An ifunc's resolver, and so whatever it calls, may run before there are thread-locals. */
static void protectResolver(Function *function)
{
    if (!function || isOffLimits(*function))
        return;
    putOffLimits(*function);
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

static selection_choice recordCallee(const std::string &symbol, selection_function &facts)
{
    std::optional<Declaration> source = compilation().describe(symbol);
    facts = selection_callee(symbol.c_str(), !source || source->declaredBySystem);
    facts.never = (source && source->facts.never) || !calls_may_be_traced(symbol.c_str());
    return selection_record(compilation().choices, &facts);
}

/* A name has matched even if the optimiser leaves no call of it. */
static void recordCallsOf(const Function &callee)
{
    selection_function facts;
    if (!callee.use_empty() && selection_filter_path(compilation().choices))
        if (std::string symbol = librarySymbol(callee); !symbol.empty())
            recordCallee(symbol, facts);
}

void Functions::select(Module &module)
{
    for (GlobalIFunc &ifunc : module.ifuncs())
        protectResolver(ifunc.getResolverFunction());
    for (Function &function : module) {
        bySubprogram[function.getSubprogram()] = nullptr; /* so that it is not taken for a clone */
        if (!function.isDeclaration())
            selectOne(function);
        recordCallsOf(function);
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
    facts.exported = !function.hasLocalLinkage() && !declaration->declaredInline;
    if (facts.never)
        function.addFnAttr(neverAttribute);
    facts.never |= isOffLimits(function);
    selection_choice choice = selection_record(compilation().choices, &facts);
    if (const Site *site = add(choice, facts, declaration->reportedFile))
        assign(function, *site);
}

const Site *Functions::add(const selection_choice &choice, const selection_function &facts,
                           const std::string &file)
{
    if (choice.kind == SELECTION_NONE)
        return nullptr;
    int category = categories.try_emplace(choice.category, categories.size()).first->second;
    all.push_back({static_cast<int>(all.size()), category, choice, facts.symbol, file, facts.line});
    return &all.back();
}

void Functions::selectCall(CallBase &call, const std::string &symbol)
{
    auto [entry, isNew] = byCallee.try_emplace(symbol);
    if (isNew) {
        selection_function facts;
        selection_choice choice = recordCallee(symbol, facts);
        entry->second = add(choice, facts, facts.file);
    }
    if (const Site *site = entry->second)
        call.addFnAttr(
            Attribute::get(call.getContext(), siteAttribute, std::to_string(site->number)));
}

void Functions::assign(Function &function, const Site &site)
{
    function.addFnAttr(siteAttribute, std::to_string(site.number));
    if (const DISubprogram *subprogram = function.getSubprogram()) {
        bySubprogram[subprogram] = &site;
        byPlace[{subprogram->getRawName(), subprogram->getFile(), subprogram->getLine()}] = &site;
    }
}

const Site *Functions::numbered(Attribute attribute) const
{
    size_t number;
    return attribute.getValueAsString().getAsInteger(10, number) ? nullptr : &all[number];
}

const Site *Functions::siteOf(const Function &function) const
{
    return numbered(function.getFnAttribute(siteAttribute));
}

const Site *Functions::siteOfCall(const CallBase &call) const
{
    return numbered(call.getAttributes().getFnAttr(siteAttribute));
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
    for (; isInlined(location, *instruction.getFunction()); location = location->getInlinedAt())
        if (const Site *site = siteOf(*location->getScope()->getSubprogram()))
            return site;
    return siteOf(*instruction.getFunction());
}

Foreign describeForeign(const Function &declaration)
{
    std::string symbol = declaration.getName().str();
    std::optional<Declaration> source = compilation().describe(symbol);
    if (!source || source->declaredBySystem)
        return {};
    source->facts.symbol = symbol.c_str();
    return {selection_choose(compilation().choices, &source->facts).kind, false};
}

} // namespace ttrace
