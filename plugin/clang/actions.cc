#include "plugin/clang/actions.h"

#include "plugin/clang/word.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <optional>

namespace ttrace
{
namespace
{

struct Place {
    Instruction *before;
    bool rare;
};

class ActionEmitter
{
public:
    ActionEmitter(Function &function, const Functions &functions)
        : function(function), functions(functions), builder(entryPoint(function))
    {
        for (AllocaInst **variable : {&savedSite, &savedContext, &outerSite, &outerContext})
            *variable = addVariable(builder, builder.getInt32Ty());
    }

    void moveTo(Place place)
    {
        builder.SetInsertPoint(place.before);
        rare = place.rare;
        word.emplace(builder);
        siteJustSaved = contextJustSaved = false;
    }

    void emit(const plan_action &action)
    {
        switch (action.operation) {
        case PLAN_ADOPT:
            builder.CreateStore(word->adopt(), savedSite);
            siteJustSaved = true;
            return;
        case PLAN_SAVE_SITE:
            if (!siteJustSaved)
                save(Word::SiteHalf, savedSite);
            return;
        case PLAN_SAVE_CONTEXT:
            contextJustSaved = true;
            return save(Word::ContextHalf, savedContext);
        case PLAN_RESTORE_SITE:
            return restore(Word::SiteHalf, savedSite);
        case PLAN_RESTORE_CONTEXT:
            return restore(Word::ContextHalf, savedContext);
        case PLAN_STORE_SITE:
            return word->storeSite(site(action.site));
        case PLAN_ENTER_CONTEXT:
            return enterContext(site(action.site));
        case PLAN_STORE_CONTEXT:
            return storeContext(site(action.site), site(action.caller));
        case PLAN_OPEN:
            siteJustSaved = false;
            save(Word::SiteHalf, outerSite);
            save(Word::ContextHalf, outerContext);
            word->storeSite(site(action.site));
            return word->enterContext(site(action.site), valueOf(outerContext));
        case PLAN_CLOSE:
            restore(Word::ContextHalf, outerContext);
            return restore(Word::SiteHalf, outerSite);
        case PLAN_NO_JUMP:
            return callOf(action)->setTailCall(false);
        case PLAN_GUARD:
            return guarded[action.cleanup].push_back(callOf(action));
        }
    }

    void finish()
    {
        for (const auto &[cleanup, calls] : guarded) {
            moveTo({addCleanup(function, calls), true});
            for (plan_operation operation : {PLAN_RESTORE_CONTEXT, PLAN_RESTORE_SITE, PLAN_CLOSE})
                if (cleanup & 1U << operation)
                    emit({operation, PLAN_AT_BLOCK, nullptr, PLAN_NONE, PLAN_NONE, 0});
        }
        promoteVariables(function, {savedSite, savedContext, outerSite, outerContext});
        for (Instruction *load : saves)
            if (load->use_empty())
                load->eraseFromParent();
    }

private:
    static CallInst *callOf(const plan_action &action)
    {
        return cast<CallInst>(static_cast<Instruction *>(action.handle));
    }

    const Site &site(int number) const { return functions.sites()[number]; }

    Value *valueOf(AllocaInst *variable)
    {
        return builder.CreateLoad(builder.getInt32Ty(), variable);
    }

    void save(Word::Half half, AllocaInst *variable)
    {
        saves.push_back(word->load(half));
        builder.CreateStore(saves.back(), variable);
    }

    void restore(Word::Half half, AllocaInst *variable) { word->store(half, valueOf(variable)); }

    /* Paths such as those of errors are many and rarely run, so they share their code. */
    void callShared(const Twine &name, function_ref<void(Word)> body)
    {
        Function *routine =
            coldRoutine(*function.getParent(), name, [&](Builder &inner) { body(Word(inner)); });
        builder.CreateCall(routine)->setCallingConv(routine->getCallingConv());
    }

    void enterContext(const Site &own)
    {
        if (!contextJustSaved || !rare)
            return word->enterContext(own, valueOf(savedContext));
        callShared("ttrace.enter." + Twine(own.category),
                   [&](Word shared) { shared.enterContext(own, shared.load(Word::ContextHalf)); });
    }

    void storeContext(const Site &own, const Site &caller)
    {
        if (!rare)
            return word->storeContext(own, caller);
        callShared("ttrace.enter." + Twine(own.category) + ".from." + Twine(caller.category),
                   [&](Word shared) { shared.storeContext(own, caller); });
    }

    Function &function;
    const Functions &functions;
    Builder builder;
    std::optional<Word> word;
    bool rare = false;
    /* At this place, so the word still has it. */
    bool siteJustSaved = false, contextJustSaved = false;
    AllocaInst *savedSite = nullptr, *savedContext = nullptr;
    AllocaInst *outerSite = nullptr, *outerContext = nullptr;
    std::vector<Instruction *> saves;
    MapVector<unsigned, std::vector<CallInst *>> guarded; /* by what the cleanup does */
};

/* An edge gets a block for its actions. */
Place placeOf(const plan_action &action, const Blocks &rare)
{
    if (action.position == PLAN_AT_STEP) {
        auto *step = static_cast<Instruction *>(action.handle);
        return {step, rare.contains(step->getParent())};
    }
    if (action.position == PLAN_AT_EDGE) {
        const Edge &edge = *static_cast<Edge *>(action.handle);
        /* One mention for each case of a switch that takes the edge. */
        SmallVector<BasicBlock *> from(count(successors(edge.from), edge.to), edge.from);
        return {SplitBlockPredecessors(edge.to, from, "")->getTerminator(),
                rare.contains(edge.from) || rare.contains(edge.to)};
    }
    auto *block = static_cast<BasicBlock *>(action.handle);
    if (block->isEntryBlock())
        return {entryPoint(*block->getParent()), false};
    return {&*block->getFirstInsertionPt(), rare.contains(block)};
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

void applyActions(Function &function, const Functions &functions, ArrayRef<plan_action> actions,
                  const Blocks &rare)
{
    if (actions.empty())
        return;
    ActionEmitter emitter(function, functions);
    /* All places are found first, since an action may split its block. */
    std::vector<std::optional<Place>> places(actions.size());
    for (size_t i = 0; i < actions.size(); i++)
        if (i == 0 || !samePlace(actions[i - 1], actions[i]))
            places[i] = placeOf(actions[i], rare);
    /* A block's actions come before those of its first step. */
    for (plan_position position : {PLAN_AT_EDGE, PLAN_AT_BLOCK, PLAN_AT_STEP}) {
        for (auto [action, place] : zip(actions, places)) {
            if (action.position != position)
                continue;
            if (place)
                emitter.moveTo(*place);
            emitter.emit(action);
        }
    }
    if (any_of(actions, restores))
        stopAtLandingPads(function);
    emitter.finish();
    markImpure(function);
}

} // namespace ttrace
