#include "plugin/gcc/apply.h"

#include "plugin/gcc/describe.h"
#include "plugin/gcc/flow.h"
#include "plugin/gcc/trees.h"
#include "plugin/gcc/word.h"

namespace ttrace
{
namespace
{

/* The scheduler would move the word's loads and stores across a call that has no side effects. */
void pin_if_pure(gcall *call)
{
    gimple_stmt_iterator at = gsi_for_stmt(call);

    if (is_work(call) || !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE)))
        return;
    gsi_insert_before(&at, barrier(), GSI_SAME_STMT);
    if (!ends_block(call) && !gimple_call_tail_p(call))
        gsi_insert_after(&at, barrier(), GSI_SAME_STMT);
}

bool returns_twice(gimple_stmt_iterator at)
{
    if (!gsi_end_p(at) && is_gimple_debug(gsi_stmt(at)))
        gsi_next_nondebug(&at);
    return !gsi_end_p(at) && is_gimple_call(gsi_stmt(at)) &&
           (gimple_call_flags(gsi_stmt(at)) & ECF_RETURNS_TWICE);
}

/* The actions of one position. */
struct Actions {
    const plan_action *first, *end;
};

class Applier
{
public:
    explicit Applier(function *fun) : fun_(fun) {}

    /* Blocks are split last, since the plan speaks of them as they were. */
    void apply(const plan_result &result)
    {
        const plan_action *end = result.actions + result.action_count;

        for (Actions actions = {result.actions, result.actions}; actions.end != end;) {
            actions.first = actions.end;
            while (actions.end != end && actions.end->handle == actions.first->handle)
                note(*actions.end++);
            insert(actions);
        }
        for (const auto &[block, actions] : before_second_returns_)
            insert_on_ways_into(block, actions);
        gsi_commit_edge_inserts();
        for (const auto &[call, cleanup] : guarded_)
            guard(call, cleanup);
        if (at_entry_)
            append(split_edge(entry_edge()), at_entry_);
        if (adopts_)
            insert_adoption();
    }

private:
    edge entry_edge() const { return single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fun_)); }

    /* Takes the actions that are no code of their own. */
    void note(const plan_action &action)
    {
        auto *call = static_cast<gcall *>(action.handle);

        if (action.operation == PLAN_ADOPT)
            adopts_ = true;
        else if (action.operation == PLAN_NO_JUMP)
            gimple_call_set_tail(call, false);
        else if (action.operation == PLAN_GUARD)
            guarded_.emplace_back(call, action.cleanup);
    }

    gimple_seq code_for(Actions actions) const
    {
        WordCode code(variables_);

        for (const plan_action *action = actions.first; action != actions.end; action++) {
            plan_operation operation = action->operation;
            /* The test for a new thread has loaded the site already. */
            bool is_saved = operation == PLAN_SAVE_SITE && action != actions.first &&
                            action[-1].operation == PLAN_ADOPT;

            if (operation != PLAN_ADOPT && operation != PLAN_NO_JUMP && operation != PLAN_GUARD &&
                !is_saved)
                code.add(operation, action->site, action->caller);
        }
        return code.statements();
    }

    void insert(Actions actions)
    {
        void *handle = actions.first->handle;

        if (actions.first->position == PLAN_AT_EDGE)
            gsi_insert_seq_on_edge(static_cast<edge>(handle), code_for(actions));
        else if (actions.first->position == PLAN_AT_STEP)
            insert_before(gsi_for_stmt(static_cast<gimple *>(handle)), actions);
        else if (handle == ENTRY_BLOCK_PTR_FOR_FN(fun_))
            at_entry_ = code_for(actions);
        else
            insert_before(gsi_after_labels(static_cast<basic_block>(handle)), actions);
    }

    /* A call that returns twice has to stay the first of its block. */
    void insert_before(gimple_stmt_iterator at, Actions actions)
    {
        if (returns_twice(at))
            before_second_returns_.emplace_back(gsi_bb(at), actions);
        else
            gsi_insert_seq_before(&at, code_for(actions), GSI_SAME_STMT);
    }

    /* Each edge needs statements of its own. They follow the edge's own actions. */
    void insert_on_ways_into(basic_block block, Actions actions) const
    {
        for (unsigned i = 0; i < EDGE_COUNT(block->preds); i++)
            if (edge way = EDGE_PRED(block, i); !(way->flags & EDGE_ABNORMAL))
                gsi_insert_seq_on_edge(way, code_for(actions));
    }

    /*     saved_site = word.site;
     *     if (saved_site == 0) { if (module.adopt) module.adopt(); saved_site = word.site; }
     */
    void insert_adoption()
    {
        static_assert(TTRACE_SITE_NEW_THREAD == 0);
        gimple_seq test = code_for(PLAN_SAVE_SITE);

        insert_if(entry_edge(), test, variables_.saved_site, EQ_EXPR, code_for(PLAN_ADOPT),
                  profile_probability::very_unlikely());
    }

    gimple_seq code_for(plan_operation operation) const
    {
        WordCode code(variables_);

        code.add(operation);
        return code.statements();
    }

    gimple_seq cleanup_code(unsigned cleanup) const
    {
        WordCode code(variables_);

        for (plan_operation operation : {PLAN_RESTORE_CONTEXT, PLAN_RESTORE_SITE, PLAN_CLOSE})
            if (cleanup & 1U << operation)
                code.add(operation);
        return code.statements();
    }

    void guard(gcall *call, unsigned cleanup)
    {
        eh_landing_pad &pad = pads_[cleanup];

        if (!pad)
            pad = make_cleanup(fun_, cleanup_code(cleanup));
        unwind_to(call, pad);
    }

    function *fun_;
    WordVariables variables_;
    bool adopts_ = false;
    gimple_seq at_entry_ = nullptr;
    std::vector<std::pair<basic_block, Actions>> before_second_returns_;
    std::vector<std::pair<gcall *, unsigned>> guarded_;
    std::map<unsigned, eh_landing_pad> pads_; /* by cleanup */
};

} // namespace

void apply_plan(function *fun, const plan_result &result)
{
    Applier(fun).apply(result);
    for (gcall *call : calls_of(fun)) {
        /* The planner does not take these for calls, and a jump would skip the stores after them.
         */
        if ((is_scope_hook(call) || is_work(call)) && !gimple_call_must_tail_p(call))
            gimple_call_set_tail(call, false);
        pin_if_pure(call);
    }
}

} // namespace ttrace
