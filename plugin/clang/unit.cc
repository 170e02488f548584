#include "plugin/clang/unit.h"

#include "plugin/clang/compilation.h"
#include "plugin/clang/plain_code.h"
#include "plugin/clang/word.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ttrace
{
namespace
{

void replaceDeclaration(GlobalValue *declaration, Constant *definition)
{
    declaration->replaceAllUsesWith(
        ConstantExpr::getPointerCast(definition, declaration->getType()));
    declaration->eraseFromParent();
}

GlobalVariable *usedDeclaration(Module &module, StringRef name)
{
    GlobalVariable *variable = module.getNamedGlobal(name);
    if (!variable)
        return nullptr;
    variable->removeDeadConstantUsers();
    return variable->use_empty() ? nullptr : variable;
}

/* Every object file of a module may define it, and no other module sees it. */
void shareInModule(GlobalObject &definition, GlobalValue::LinkageTypes linkage)
{
    definition.setLinkage(linkage);
    definition.setVisibility(GlobalValue::HiddenVisibility);
    definition.setComdat(definition.getParent()->getOrInsertComdat(definition.getName()));
}

GlobalVariable *defineMarker(Module &module, StringRef name)
{
    Type *type = Type::getInt64Ty(module.getContext());
    auto *marker = new GlobalVariable(module, type, true, GlobalValue::WeakAnyLinkage,
                                      Constant::getNullValue(type), name);
    appendToCompilerUsed(module, {marker});
    return marker;
}

class UnitEmitter
{
public:
    explicit UnitEmitter(Module &module) : module(module), builder(module.getContext()) {}

    void defineUnit(ArrayRef<const Site *> sites)
    {
        std::unique_ptr<site_table, decltype(&site_table_free)> table(site_table_create(),
                                                                      site_table_free);
        std::vector<unsigned> indices;
        for (const Site *site : sites) {
            ::site entry = tableEntry(*site);
            indices.push_back(site_table_add(table.get(), &entry));
        }
        GlobalVariable *slots = defineSlots(site_table_count(table.get()));
        for (auto [site, index] : zip(sites, indices))
            replaceDeclaration(module.getNamedGlobal(slotName(*site)),
                               cast<Constant>(addressAt(builder, slots, index * sizeof(ttrace_slot),
                                                        builder.getInt8Ty())));
        size_t size;
        const char *bytes = site_table_bytes(table.get(), &size);
        Constant *text = defineText(module, StringRef(bytes, size - 1));
        const char *folder = selection_folder(compilation().choices);
        static_assert(sizeof(ttrace_unit) == 7 * sizeof(uint64_t));
        bool isFirst = units.empty();
        Constant *fields = ConstantStruct::getAnon(
            {builder.getInt32(sizeof(ttrace_unit)), builder.getInt32(site_table_abi(table.get())),
             isFirst ? defineModule() : moduleVariable(module), slots, text,
             folder ? defineText(module, folder) : null,
             isFirst ? defineRules(selection_matched_names(compilation().choices)) : null,
             isFirst ? defineSharedRules() : null});
        GlobalVariable *unit = defineLocal("ttrace.unit", fields, true);
        unit->setLinkage(GlobalValue::InternalLinkage); /* `ttrace run --perf` looks it up */
        units.push_back(ConstantExpr::getPointerCast(unit, pointer));
    }

    void defineConstructor()
    {
        Function *enroll = defineEnroll();
        Function *constructor = beginFunction(builder, module, "ttrace.constructor");
        if (GlobalVariable *declaration = module.getNamedGlobal(enrolledFlag)) {
            GlobalVariable *flag = defineLocal("ttrace.has_enrolled", builder.getInt8(0), false);
            replaceDeclaration(declaration, flag);
            builder.CreateStore(builder.getInt8(1), flag);
        }
        Value *word =
            programWord(module) ? builder.CreatePointerCast(programWord(module), pointer) : null;
        for (Constant *unit : units)
            builder.CreateCall(enroll, {unit, word})->setTailCall();
        appendToGlobalCtors(module, constructor, TTRACE_PRIORITY);
        if (Function *declaration = module.getFunction(earlyConstructor)) {
            replaceDeclaration(declaration, beginFunction(builder, module, "ttrace.enroll_early"));
            PlainCode code(builder);
            Enrollment(code).construct_early(constructor);
        }
    }

private:
    GlobalVariable *defineLocal(StringRef name, Constant *value, bool constant)
    {
        auto *variable = new GlobalVariable(module, value->getType(), constant,
                                            GlobalValue::PrivateLinkage, value, name);
        variable->setAlignment(module.getDataLayout().getABITypeAlign(value->getType()));
        return variable;
    }

    GlobalVariable *defineSlots(unsigned count)
    {
        auto *slot = StructType::get(builder.getInt32Ty(), builder.getInt32Ty());
        return defineLocal("ttrace.slots", Constant::getNullValue(ArrayType::get(slot, count)),
                           false);
    }

    Constant *defineRules(selection_rules rules)
    {
        return rules.text ? defineText(module, StringRef(rules.text, rules.size - 1)) : null;
    }

    Constant *defineSharedRules()
    {
        Constant *rules = defineRules(selection_all_names(compilation().choices));
        if (auto *text = dyn_cast<GlobalVariable>(rules->stripPointerCasts())) {
            text->setName(selection_all_names_symbol(compilation().choices));
            shareInModule(*text, GlobalValue::LinkOnceODRLinkage);
        }
        return rules;
    }

    Constant *defineModule()
    {
        static_assert(MODULE_FIELD(word_offset) == 0);
        uint64_t fields[sizeof(ttrace_module) / sizeof(uint64_t)] = {parkedOffset(module)};
        GlobalVariable *declaration = moduleVariable(module);
        GlobalVariable *definition =
            defineLocal("", ConstantDataArray::get(module.getContext(), fields), false);
        definition->takeName(declaration);
        shareInModule(*definition, GlobalValue::WeakAnyLinkage);
        replaceDeclaration(declaration, definition);
        return definition;
    }

    /* All that a constructor does, as a function of its unit and word, which units share. */
    Function *defineEnroll()
    {
        Function *function =
            beginFunction(builder, module, "ttrace_clang_enroll_2", {pointer, pointer});
        shareInModule(*function, GlobalValue::LinkOnceODRLinkage);
        PlainCode code(builder);
        Enrollment(code).enroll(function->getArg(0), function->getArg(1));
        return function;
    }

    Module &module;
    Builder builder;
    std::vector<Constant *> units; /* each a `struct ttrace_unit` */
    PointerType *pointer = pointerTo(builder.getInt8Ty());
    Constant *null = ConstantPointerNull::get(pointer);
};

} // namespace

void defineMarkers(Module &module, const Functions &functions)
{
    for (const Site &site : functions.sites())
        if (site.choice.timed_by_callers)
            defineMarker(module,
                         selection_timed_marker(compilation().choices, site.symbol.c_str()));
    const GlobalValue *allocator = module.getNamedValue("malloc");
    if (allocator && !allocator->isDeclarationForLinker())
        defineMarker(module, allocator_marker)->setVisibility(GlobalValue::HiddenVisibility);
}

bool callsHooks(Module &module)
{
    return usedDeclaration(module, TTRACE_MODULE_SYMBOL) || usedDeclaration(module, enrolledFlag);
}

void emitUnits(Module &module, const Functions &functions, bool hasHooks)
{
    std::vector<const Site *> timed, sampled;
    for (const Site &site : functions.sites())
        if (site.timed() ? usedDeclaration(module, slotName(site))
                         : module.getNamedGlobal(slotName(site)))
            (site.timed() ? timed : sampled).push_back(&site);
    if (timed.empty() && sampled.empty() && !callsHooks(module) &&
        !selection_matched_names(compilation().choices).text)
        return;
    /* A table names a file only where it changes. */
    for (auto *sites : {&timed, &sampled})
        stable_sort(*sites, [](const Site *a, const Site *b) { return a->file < b->file; });
    UnitEmitter emitter(module);
    if (hasHooks || !timed.empty() || sampled.empty())
        emitter.defineUnit(timed);
    if (!sampled.empty())
        emitter.defineUnit(sampled);
    emitter.defineConstructor();
}

} // namespace ttrace
