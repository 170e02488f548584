#include "plugin/clang/abi.h"

#include "plugin/clang/compilation.h"

#include <llvm/Analysis/ValueTracking.h>

namespace ttrace
{

static const char scopeHookAttribute[] = "ttrace-scope-hook";

GlobalVariable *declareHidden(Module &module, StringRef name, size_t size, Align alignment)
{
    if (GlobalVariable *existing = module.getNamedGlobal(name))
        return existing;
    auto *type = ArrayType::get(Type::getInt8Ty(module.getContext()), size);
    auto *variable =
        new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, nullptr, name);
    variable->setVisibility(GlobalValue::HiddenVisibility);
    variable->setAlignment(alignment);
    return variable;
}

LoadInst *loadAt(Builder &builder, Value *base, size_t offset, Type *type)
{
    return unsanitized(builder.CreateLoad(type, addressAt(builder, base, offset, type)));
}

GlobalVariable *moduleVariable(Module &module)
{
    return declareHidden(module, TTRACE_MODULE_SYMBOL, sizeof(ttrace_module),
                         Align::Of<ttrace_module>());
}

LoadInst *loadHook(Builder &builder, size_t field)
{
    return loadAt(builder, moduleVariable(moduleOf(builder)), field,
                  pointerTo(builder.getInt8Ty()));
}

CallBase *markScopeHook(CallBase *call)
{
    call->addFnAttr(Attribute::get(call->getContext(), scopeHookAttribute));
    call->addFnAttr(Attribute::NoMerge);
    call->setDoesNotThrow();
    return call;
}

bool isScopeHook(const CallBase &call)
{
    return call.hasFnAttr(scopeHookAttribute);
}

void callSpecialHook(Builder &builder, size_t field, ttrace_call call, Value *position)
{
    LoadInst *hook = loadHook(builder, field);
    hook->setVolatile(field == MODULE_FIELD(before));
    emitIf(builder, builder.CreateIsNotNull(hook), [&] {
        return callPointer(
            builder, hook, builder.getVoidTy(),
            {builder.getInt32(call), builder.CreatePointerCast(position, hook->getType())});
    });
}

static Type *positionType(Builder &builder)
{
    return ArrayType::get(builder.getInt64Ty(), sizeof(ttrace_position) / sizeof(uint64_t));
}

Value *addPosition(Builder &builder)
{
    Value *position = addVariable(builder, positionType(builder));
    builder.CreateStore(Constant::getNullValue(positionType(builder)), position);
    return builder.CreatePointerCast(position, pointerTo(builder.getInt8Ty()));
}

void copyPosition(Builder &builder, Value *to, Value *from)
{
    Type *type = positionType(builder);
    unsanitized(
        builder.CreateStore(loadAt(builder, from, 0, type), addressAt(builder, to, 0, type)));
}

void enrollIfEarly(Builder &builder)
{
    Module &module = moduleOf(builder);
    Value *flag = declareHidden(module, enrolledFlag, 1, Align(1));
    auto construct = [&] {
        Value *early =
            module.getOrInsertFunction(earlyConstructor, builder.getVoidTy()).getCallee();
        return callPointer(builder, early, builder.getVoidTy(), {});
    };
    emitIf(builder, builder.CreateIsNull(loadAt(builder, flag, 0, builder.getInt8Ty())), construct,
           Odds::Rare);
}

bool isBeforeHookLoad(const Instruction &instruction)
{
    const auto *load = dyn_cast<LoadInst>(&instruction);
    return load && load->isVolatile() &&
           getUnderlyingObject(load->getPointerOperand())->getName() == TTRACE_MODULE_SYMBOL;
}

std::string slotName(const Site &site)
{
    return "ttrace.slot." + std::to_string(site.number);
}

static GlobalVariable *declareSlot(Module &module, const Site &site)
{
    return declareHidden(module, slotName(site), sizeof(ttrace_slot), Align::Of<ttrace_slot>());
}

static Value *loadSlot(Builder &builder, const Site &site, size_t field)
{
    return loadAt(builder, declareSlot(moduleOf(builder), site), field, builder.getInt32Ty());
}

::site tableEntry(const Site &site)
{
    return {site.timed() ? TTRACE_SITE_TIMED : TTRACE_SITE_SAMPLED,
            site.choice.name,
            site.symbol.c_str(),
            site.file.c_str(),
            site.line,
            site.choice.category,
            site.choice.library};
}

Value *keyOf(Builder &builder, const Site &site)
{
    ::site entry = tableEntry(site);
    declareSlot(moduleOf(builder), site);
    return builder.getInt32(site_table_key(&entry, selection_folder(compilation().choices)));
}

Value *loadSlotSite(Builder &builder, const Site &site)
{
    return loadSlot(builder, site, offsetof(ttrace_slot, site));
}

Value *loadSlotCategory(Builder &builder, const Site &site)
{
    return loadSlot(builder, site, offsetof(ttrace_slot, category));
}

} // namespace ttrace
