/* The thread's word (common/abi/abi.h), as IR. */
#ifndef TTRACE_CLANG_WORD_H
#define TTRACE_CLANG_WORD_H

#include "plugin/clang/abi.h"

namespace ttrace
{

/* The program's own word, or null if this code has not used it. */
GlobalVariable *programWord(Module &module);

uint64_t parkedOffset(const Module &module);
Value *threadPointer(Builder &builder);

/* Emits accesses to the word at one place. It must not outlive a call of the program's, after which
 * a fiber may be on another thread. */
class Word
{
public:
    enum Half {
        SiteHalf = offsetof(ttrace_word, site),
        ContextHalf = offsetof(ttrace_word, context)
    };

    explicit Word(Builder &builder) : builder(builder) {}

    LoadInst *load(Half half);
    void store(Half half, Value *value);
    void storeSite(const Site &site);

    /* Stores the context of one site's category, called from another's. */
    void storeContext(const Site &site, const Site &caller);

    /* Stores ttrace_context_enter() of `outer` and the site's category. */
    void enterContext(const Site &site, Value *outer);

    /* Hands a new thread to the runtime. Returns the word's site after that. */
    Value *adopt();

private:
    Value *addressOf(Half half);
    Value *contextOf(Value *category, Value *calling);

    Builder &builder;
    Value *address = nullptr;
};

} // namespace ttrace

#endif
