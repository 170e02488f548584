#include "plugin/clang/abi.h"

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

LoadInst *loadBeforeHook(Builder &builder)
{
    LoadInst *load = loadHook(builder, MODULE_FIELD(before));
    load->setVolatile(true);
    return load;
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

static Value *loadSlot(Builder &builder, const Site &site, size_t field)
{
    GlobalVariable *slot = declareHidden(moduleOf(builder), slotName(site), sizeof(ttrace_slot),
                                         Align::Of<ttrace_slot>());
    return loadAt(builder, slot, field, builder.getInt32Ty());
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
