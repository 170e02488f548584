#include "plugin/clang/word.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ttrace
{

constexpr unsigned x86FsAddressSpace = 257;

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

static Value *wordAddress(Builder &builder)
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

Value *threadPointer(Builder &builder)
{
    return volatileAssembly(builder,
                            targetsX86(moduleOf(builder)) ? "mov %fs:0, $0" : "mrs $0, tpidr_el0");
}

static void ifAdoptIsSet(Builder &builder, function_ref<Value *(Value *)> call)
{
    Value *adopt = loadHook(builder, MODULE_FIELD(adopt));
    emitIf(builder, builder.CreateIsNotNull(adopt), [&] { return call(adopt); });
}

/* The code generator sees no call, so a leaf function stays one, and has a red zone to step over.
 */
static Value *callUnseen(Builder &builder, StringRef operand, StringRef constraints, Value *target)
{
    std::string text = ("add $$-128, %rsp\n\tcall " + operand + "\n\tsub $$-128, %rsp").str();
    return callAssembly(builder, text, constraints, builder.getVoidTy(), target);
}

static void callAdopt(Builder &builder)
{
    if (!targetsX86(moduleOf(builder)))
        return ifAdoptIsSet(builder, [&](Value *adopt) {
            return callPointer(builder, adopt, builder.getVoidTy(), {});
        });
    Function *routine = coldRoutine(moduleOf(builder), "ttrace.adopt", [](Builder &inner) {
        ifAdoptIsSet(inner,
                     [&](Value *adopt) { return callUnseen(inner, "*$0", "r,~{flags}", adopt); });
    });
    callUnseen(builder, "${0:P}", "X,~{r11},~{flags}", routine);
}

Value *Word::addressOf(Half half)
{
    if (!address)
        address = wordAddress(builder);
    return addressAt(builder, address, half, builder.getInt32Ty());
}

/* Volatile, or the code generator would join the halves and LTO would drop the stores. */
LoadInst *Word::load(Half half)
{
    return unsanitized(builder.CreateLoad(builder.getInt32Ty(), addressOf(half), true));
}

void Word::store(Half half, Value *value)
{
    unsanitized(builder.CreateStore(value, addressOf(half), true));
}

void Word::storeSite(const Site &site)
{
    store(SiteHalf, keyOf(builder, site));
}

Value *Word::contextOf(Value *category, Value *calling)
{
    return builder.CreateOr(builder.CreateShl(calling, 16), category);
}

void Word::storeContext(const Site &site, const Site &caller)
{
    Value *calling = loadSlotCategory(builder, caller);
    store(ContextHalf, contextOf(loadSlotCategory(builder, site), calling));
}

void Word::enterContext(const Site &site, Value *outer)
{
    Value *category = loadSlotCategory(builder, site);
    Value *entered = contextOf(category, outer);
    Value *outerCategory = builder.CreateTrunc(outer, builder.getInt16Ty());
    Value *same =
        builder.CreateICmpEQ(outerCategory, builder.CreateTrunc(category, builder.getInt16Ty()));
    store(ContextHalf, builder.CreateSelect(same, outer, entered));
}

Value *Word::adopt()
{
    static_assert(TTRACE_SITE_NEW_THREAD == 0);
    auto call = [&] {
        callAdopt(builder);
        return Word(builder).load(SiteHalf);
    };
    Value *site = load(SiteHalf);
    return emitIf(builder, builder.CreateIsNull(site), call, Odds::Rare, site);
}

} // namespace ttrace
