#include "plugin/clang/unit.h"

#include "plugin/back_end.h"
#include "plugin/clang/word.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <dlfcn.h>
#include <elf.h>
#include <unistd.h>

namespace ttrace
{
namespace
{

void replaceDeclaration(GlobalVariable *declaration, Constant *definition)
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

class UnitEmitter
{
public:
    explicit UnitEmitter(Module &module) : module(module), builder(module.getContext()) {}

    /* Returns the unit's `struct ttrace_unit`. */
    Constant *defineUnit(ArrayRef<const Site *> sites)
    {
        std::unique_ptr<site_table, decltype(&site_table_free)> table(site_table_create(),
                                                                      site_table_free);
        std::vector<unsigned> indices;
        for (const Site *site : sites) {
            ::site entry = {site->timed() ? TTRACE_SITE_TIMED : TTRACE_SITE_SAMPLED,
                            site->choice.name,
                            site->symbol.c_str(),
                            site->file.c_str(),
                            site->line,
                            site->choice.category};
            indices.push_back(site_table_add(table.get(), &entry));
        }
        GlobalVariable *slots = defineSlots(site_table_count(table.get()));
        for (auto [site, index] : zip(sites, indices))
            replaceDeclaration(module.getNamedGlobal(slotName(*site)),
                               cast<Constant>(addressAt(builder, slots, index * sizeof(ttrace_slot),
                                                        builder.getInt8Ty())));
        size_t size;
        const char *bytes = site_table_bytes(table.get(), &size);
        Constant *unit = ConstantStruct::getAnon({builder.getInt32(offsetof(ttrace_unit, folder)),
                                                  builder.getInt32(TTRACE_ABI), defineModule(),
                                                  slots, text(StringRef(bytes, size - 1))});
        return ConstantExpr::getPointerCast(defineLocal("ttrace.unit", unit, true), pointer);
    }

    void defineConstructor(Constant *unit)
    {
        Function *enroll = defineEnroll();
        Function *constructor = beginFunction(builder, module, "ttrace.constructor");
        Value *word = programWord(module) ? builder.CreatePointerCast(programWord(module), pointer)
                                          : ConstantPointerNull::get(pointer);
        builder.CreateCall(enroll, {unit, word})->setTailCall();
        appendToGlobalCtors(module, constructor, TTRACE_PRIORITY);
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

    Constant *text(StringRef characters)
    {
        Constant *array = ConstantDataArray::getString(module.getContext(), characters);
        GlobalVariable *variable = defineLocal("ttrace.text", array, true);
        variable->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
        return ConstantExpr::getPointerCast(variable, pointer);
    }

    Constant *defineModule()
    {
        static_assert(MODULE_FIELD(word_offset) == 0);
        uint64_t fields[sizeof(ttrace_module) / sizeof(uint64_t)] = {parkedOffset(module)};
        GlobalVariable *declaration = moduleVariable(module);
        GlobalVariable *definition =
            defineLocal("", ConstantDataArray::get(module.getContext(), fields), false);
        definition->takeName(declaration);
        definition->setLinkage(GlobalValue::WeakAnyLinkage);
        definition->setVisibility(GlobalValue::HiddenVisibility);
        definition->setComdat(module.getOrInsertComdat(TTRACE_MODULE_SYMBOL));
        replaceDeclaration(declaration, definition);
        return definition;
    }

    /* All that a constructor does, as a function of its unit and word, which units share. */
    Function *defineEnroll()
    {
        Function *function = beginFunction(
            builder, module, "ttrace.enroll." + std::to_string(TTRACE_ABI), {pointer, pointer});
        function->setLinkage(GlobalValue::LinkOnceODRLinkage);
        function->setVisibility(GlobalValue::HiddenVisibility);
        function->setComdat(module.getOrInsertComdat(function->getName()));
        Value *fields = moduleVariable(module);
        Value *searched = addressAt(builder, fields, MODULE_FIELD(searched), builder.getInt64Ty());
        emitIf(builder, builder.CreateIsNull(builder.CreateLoad(builder.getInt64Ty(), searched)),
               [&] {
                   builder.CreateStore(builder.getInt64(1), searched);
                   return builder.CreateStore(
                       findRuntime(), addressAt(builder, fields, MODULE_FIELD(enroll), pointer));
               });
        Value *enroll = loadHook(builder, MODULE_FIELD(enroll));
        emitIf(builder, builder.CreateIsNotNull(enroll), [&] {
            return callPointer(builder, enroll, builder.getVoidTy(),
                               {function->getArg(0), function->getArg(1)});
        });
        return function;
    }

    /* A function of another library. A static of the program's that has its name makes way. */
    Value *external(StringRef name, FunctionType *type)
    {
        GlobalValue *namesake = module.getNamedValue(name);
        if (namesake && namesake->hasLocalLinkage())
            namesake->setName(name + ".static");
        return module.getOrInsertFunction(name, type).getCallee();
    }

    Value *callLibc(StringRef name, Type *result, ArrayRef<Value *> arguments = {})
    {
        return callPointer(builder, external(name, typeOfCall(result, arguments)), result,
                           arguments);
    }

    Value *orElse(Value *first, function_ref<Value *()> second)
    {
        return emitIf(builder, builder.CreateIsNull(first), second, Odds::Even, first);
    }

    Value *findRuntime()
    {
        callLibc(TTRACE_ANCHOR_SYMBOL, pointer);
        auto *linked = cast<Function>(
            external(TTRACE_ENROLL_SYMBOL, FunctionType::get(builder.getVoidTy(), false))
                ->stripPointerCasts());
        linked->setLinkage(GlobalValue::ExternalWeakLinkage);
        return orElse(builder.CreatePointerCast(linked, pointer), [&] {
            Value *errorAddress = callLibc("__errno_location", pointerTo(builder.getInt32Ty()));
            Value *error = builder.CreateLoad(builder.getInt32Ty(), errorAddress);
            Value *secure = callLibc(TTRACE_GETAUXVAL_SYMBOL, builder.getInt64Ty(),
                                     builder.getInt64(AT_SECURE));
            Value *found =
                emitIf(builder, builder.CreateIsNull(secure), [&] { return loadRuntime(); });
            builder.CreateStore(error, errorAddress);
            return found;
        });
    }

    Value *loadRuntime()
    {
        Value *open =
            callLibc("dlsym", pointer, {ConstantPointerNull::get(pointer), text("dlopen")});
        Value *library =
            emitIf(builder, builder.CreateIsNotNull(open), [&] { return openRuntime(open); });
        Value *found = emitIf(builder, builder.CreateIsNotNull(library), [&] {
            return callLibc("dlsym", pointer, {library, text(TTRACE_ENROLL_SYMBOL)});
        });
        callLibc("dlerror", pointer);
        emitIf(builder, builder.CreateIsNull(library), [&] { return warnOnce(); });
        return found;
    }

    Value *openRuntime(Value *open)
    {
        auto attempt = [&](StringRef path, int flags) {
            return callPointer(builder, open, pointer, {text(path), builder.getInt32(flags)});
        };
        Value *library = attempt(TTRACE_SONAME, RTLD_NOW | RTLD_NOLOAD);
        library = orElse(library, [&] { return attempt(back_end_runtime_path(), RTLD_NOW); });
        return orElse(library, [&] { return attempt(TTRACE_SONAME, RTLD_NOW); });
    }

    Value *warnOnce()
    {
        Value *mark = addressAt(builder, parkedWordAddress(builder), offsetof(ttrace_word, context),
                                builder.getInt32Ty());
        Value *warned = builder.getInt32(TTRACE_WARNED);
        Value *seen = builder.CreateLoad(builder.getInt32Ty(), mark, true);
        return emitIf(builder, builder.CreateICmpNE(seen, warned), [&] {
            builder.CreateStore(warned, mark, true);
            StringRef message = TTRACE_MISSING;
            return callLibc(
                TTRACE_WRITE_SYMBOL, builder.getInt64Ty(),
                {builder.getInt32(STDERR_FILENO), text(message), builder.getInt64(message.size())});
        });
    }

    Module &module;
    Builder builder;
    PointerType *pointer = pointerTo(builder.getInt8Ty());
};

} // namespace

void emitUnit(Module &module, const Functions &functions)
{
    std::vector<const Site *> used;
    for (const Site &site : functions.sites())
        if (usedDeclaration(module, slotName(site)))
            used.push_back(&site);
    if (used.empty() && !usedDeclaration(module, TTRACE_MODULE_SYMBOL))
        return;
    /* The table names a file only where it changes. */
    stable_sort(used, [](const Site *a, const Site *b) { return a->file < b->file; });
    UnitEmitter emitter(module);
    emitter.defineConstructor(emitter.defineUnit(used));
}

} // namespace ttrace
