#include "plugin/clang/abi.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ttrace
{

static const char scopeHookAttribute[] = "ttrace-scope-hook";
constexpr unsigned x86FsAddressSpace = 257;

static Module &moduleOf(Builder &builder)
{
    return *builder.GetInsertBlock()->getModule();
}

static GlobalVariable *declareHidden(Module &module, StringRef name, size_t size, Align alignment)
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

static LoadInst *loadAt(Builder &builder, Value *base, size_t offset, Type *type)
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

GlobalVariable *programWord(Module &module)
{
    return module.getNamedGlobal(TTRACE_WORD_SYMBOL);
}

static GlobalVariable *defineProgramWord(Module &module)
{
    if (GlobalVariable *existing = programWord(module))
        return existing;
    GlobalVariable *word =
        declareHidden(module, TTRACE_WORD_SYMBOL, sizeof(ttrace_word), Align::Of<ttrace_word>());
    word->setInitializer(Constant::getNullValue(word->getValueType()));
    word->setLinkage(GlobalValue::WeakAnyLinkage);
    word->setThreadLocalMode(GlobalValue::LocalExecTLSModel);
    appendToUsed(module, {word}); /* assembly names it, which LTO does not see */
    return word;
}

static Value *volatileAssembly(Builder &builder, StringRef text)
{
    return callAssembly(builder, text, "=r", pointerTo(builder.getInt8Ty()));
}

/* Neither form lets the code generator keep the thread pointer in a register. */
static Value *fromThreadPointer(Builder &builder, Value *offset)
{
    if (targetsX86(moduleOf(builder)))
        return builder.CreateIntToPtr(offset, pointerTo(builder.getInt8Ty(), x86FsAddressSpace));
    return builder.CreateGEP(builder.getInt8Ty(), volatileAssembly(builder, "mrs $0, tpidr_el0"),
                             offset);
}

Value *wordAddress(Builder &builder)
{
    Module &module = moduleOf(builder);
    if (module.getPICLevel() != PICLevel::NotPIC && module.getPIELevel() == PIELevel::Default)
        return fromThreadPointer(builder, loadAt(builder, moduleVariable(module),
                                                 MODULE_FIELD(word_offset), builder.getInt64Ty()));
    GlobalVariable *word = defineProgramWord(module);
    if (targetsX86(module))
        return word; /* each access becomes one instruction, relative to %fs */
    return volatileAssembly(builder, "mrs $0, tpidr_el0\n\t"
                                     "add $0, $0, :tprel_hi12:" TTRACE_WORD_SYMBOL "\n\t"
                                     "add $0, $0, :tprel_lo12_nc:" TTRACE_WORD_SYMBOL);
}

uint64_t parkedOffset(const Module &module)
{
    return targetsX86(module) ? TTRACE_PARKED_X86_64 : TTRACE_PARKED_AARCH64;
}

Value *parkedWordAddress(Builder &builder)
{
    return fromThreadPointer(builder, builder.getInt64(parkedOffset(moduleOf(builder))));
}

void callAdopt(Builder &builder)
{
    Value *adopt = loadHook(builder, MODULE_FIELD(adopt));
    emitIf(builder, builder.CreateIsNotNull(adopt), [&] {
        if (!targetsX86(moduleOf(builder)))
            return callPointer(builder, adopt, builder.getVoidTy(), {});
        /* A leaf function stays one, so the call has to step over its red zone. */
        return callAssembly(builder, "add $$-128, %rsp\n\tcall *$0\n\tsub $$-128, %rsp",
                            "r,~{flags}", builder.getVoidTy(), adopt);
    });
}

} // namespace ttrace
