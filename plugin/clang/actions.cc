#include "plugin/clang/actions.h"

#include "plugin/clang/abi.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ttrace
{
namespace
{

enum Half { SiteHalf = offsetof(ttrace_word, site), ContextHalf = offsetof(ttrace_word, context) };

class ActionEmitter
{
public:
    ActionEmitter(Function &function, const Functions &functions)
        : function(function), functions(functions), builder(entryPoint(function))
    {
        for (AllocaInst **variable : {&savedSite, &savedContext, &outerSite, &outerContext})
            *variable = addVariable(builder, builder.getInt32Ty());
    }

    void moveTo(Instruction *instruction)
    {
        builder.SetInsertPoint(instruction);
        word = nullptr;
    }

    void emit(const plan_action &action)
    {
        switch (action.operation) {
        case PLAN_ADOPT:
            return adopt();
        case PLAN_SAVE_SITE:
            return save(SiteHalf, savedSite);
        case PLAN_SAVE_CONTEXT:
            return save(ContextHalf, savedContext);
        case PLAN_RESTORE_SITE:
            return store(SiteHalf, valueOf(savedSite));
        case PLAN_RESTORE_CONTEXT:
            return store(ContextHalf, valueOf(savedContext));
        case PLAN_STORE_SITE:
            return storeSite(action.site);
        case PLAN_ENTER_CONTEXT:
            return enterContext(savedContext, action.site);
        case PLAN_STORE_CONTEXT:
            return store(ContextHalf, contextOf(category(action.site), category(action.caller)));
        case PLAN_OPEN:
            save(SiteHalf, outerSite);
            save(ContextHalf, outerContext);
            storeSite(action.site);
            return enterContext(outerContext, action.site);
        case PLAN_CLOSE:
            store(SiteHalf, valueOf(outerSite));
            return store(ContextHalf, valueOf(outerContext));
        case PLAN_NO_JUMP:
            return cast<CallInst>(static_cast<Instruction *>(action.handle))->setTailCall(false);
        case PLAN_GUARD:
            return guarded[action.cleanup].push_back(
                cast<CallInst>(static_cast<Instruction *>(action.handle)));
        }
    }

    void finish()
    {
        for (const auto &[cleanup, calls] : guarded) {
            moveTo(addCleanup(function, calls));
            for (plan_operation operation : {PLAN_RESTORE_SITE, PLAN_RESTORE_CONTEXT, PLAN_CLOSE})
                if (cleanup & 1U << operation)
                    emit({operation, PLAN_AT_BLOCK, nullptr, PLAN_NONE, PLAN_NONE, 0});
        }
        promoteVariables(function, {savedSite, savedContext, outerSite, outerContext});
    }

private:
    Value *address(Half half)
    {
        if (!word)
            word = wordAddress(builder);
        return addressAt(builder, word, half, builder.getInt32Ty());
    }

    /* Volatile, or the code generator would join the halves and LTO would drop the stores. */
    Value *load(Half half)
    {
        return unsanitized(builder.CreateLoad(builder.getInt32Ty(), address(half), true));
    }

    void store(Half half, Value *value)
    {
        unsanitized(builder.CreateStore(value, address(half), true));
    }

    void save(Half half, AllocaInst *variable) { builder.CreateStore(load(half), variable); }
    Value *valueOf(AllocaInst *variable)
    {
        return builder.CreateLoad(builder.getInt32Ty(), variable);
    }
    Value *category(int site) { return loadSlotCategory(builder, functions.sites()[site]); }
    void storeSite(int site) { store(SiteHalf, loadSlotSite(builder, functions.sites()[site])); }

    Value *contextOf(Value *own, Value *calling)
    {
        return builder.CreateOr(builder.CreateShl(calling, 16), own);
    }

    /* ttrace_context_enter() */
    void enterContext(AllocaInst *variable, int site)
    {
        Value *context = valueOf(variable);
        Value *own = category(site);
        Type *half = builder.getInt16Ty();
        Value *same = builder.CreateICmpEQ(builder.CreateTrunc(context, half),
                                           builder.CreateTrunc(own, half));
        store(ContextHalf, builder.CreateSelect(same, context, contextOf(own, context)));
    }

    void adopt()
    {
        static_assert(TTRACE_SITE_NEW_THREAD == 0);
        emitIf(
            builder, builder.CreateIsNull(load(SiteHalf)),
            [&] {
                callAdopt(builder);
                return nullptr;
            },
            Odds::Rare);
    }

    Function &function;
    const Functions &functions;
    Builder builder;
    Value *word = nullptr; /* its address, once this place has worked it out */
    AllocaInst *savedSite = nullptr, *savedContext = nullptr;
    AllocaInst *outerSite = nullptr, *outerContext = nullptr;
    MapVector<unsigned, std::vector<CallInst *>> guarded; /* by what the cleanup does */
};

/* The instruction before which an action goes. An edge gets a block for it. */
Instruction *placeOf(const plan_action &action)
{
    if (action.position == PLAN_AT_STEP)
        return static_cast<Instruction *>(action.handle);
    if (action.position == PLAN_AT_EDGE) {
        const Edge &edge = *static_cast<Edge *>(action.handle);
        /* One mention for each case of a switch that takes the edge. */
        SmallVector<BasicBlock *> from(count(successors(edge.from), edge.to), edge.from);
        return SplitBlockPredecessors(edge.to, from, "")->getTerminator();
    }
    auto *block = static_cast<BasicBlock *>(action.handle);
    return block->isEntryBlock() ? entryPoint(*block->getParent()) : &*block->getFirstInsertionPt();
}

bool samePlace(const plan_action &a, const plan_action &b)
{
    return a.position == b.position && a.handle == b.handle;
}

bool restores(const plan_action &action)
{
    return action.operation == PLAN_RESTORE_SITE || action.operation == PLAN_RESTORE_CONTEXT ||
           action.operation == PLAN_CLOSE;
}

} // namespace

void applyActions(Function &function, const Functions &functions, ArrayRef<plan_action> actions)
{
    if (actions.empty())
        return;
    ActionEmitter emitter(function, functions);
    /* All places are found first, since an action may split its block. */
    std::vector<Instruction *> places;
    for (size_t i = 0; i < actions.size(); i++)
        places.push_back(i > 0 && samePlace(actions[i - 1], actions[i]) ? nullptr
                                                                        : placeOf(actions[i]));
    /* A block's actions come before those of its first step. */
    for (plan_position position : {PLAN_AT_EDGE, PLAN_AT_BLOCK, PLAN_AT_STEP}) {
        for (auto [action, place] : zip(actions, places)) {
            if (action.position != position)
                continue;
            if (place)
                emitter.moveTo(place);
            emitter.emit(action);
        }
    }
    if (any_of(actions, restores))
        stopAtLandingPads(function);
    emitter.finish();
    markImpure(function);
}

} // namespace ttrace
