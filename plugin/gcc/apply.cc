#include "plugin/gcc/apply.h"

#include "plugin/gcc/describe.h"
#include "plugin/gcc/word.h"

namespace ttrace
{
namespace
{

void append(basic_block block, gimple_seq statements)
{
    gimple_stmt_iterator end = gsi_last_bb(block);

    gsi_insert_seq_after(&end, statements, GSI_NEW_STMT);
}

/* Ends a block that has one successor with a test. Returns the new block that runs in the rare case
 * that the value is zero. */
basic_block branch_if_zero(basic_block block, tree value)
{
    edge onward = single_succ_edge(block);
    basic_block aside = create_empty_bb(block);
    edge detour = make_edge(block, aside, EDGE_TRUE_VALUE);

    append(block, gimple_build_cond(EQ_EXPR, value, build_zero_cst(TREE_TYPE(value)), NULL_TREE,
                                    NULL_TREE));
    make_single_succ_edge(aside, onward->dest, EDGE_FALLTHRU);
    detour->probability = profile_probability::very_unlikely();
    onward->probability = detour->probability.invert();
    onward->flags = EDGE_FALSE_VALUE;
    aside->count = detour->count();
    if (current_loops)
        add_bb_to_loop(aside, block->loop_father);
    return aside;
}

gasm *barrier()
{
    gasm *assembly = gimple_build_asm_vec("", nullptr, nullptr, nullptr, nullptr);

    gimple_asm_set_volatile(assembly, true);
    return assembly;
}

/* The scheduler would move the word's loads and stores across a call that has no side effects. */
void pin_pure_calls(basic_block block)
{
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        gcall *call = dyn_cast<gcall *>(gsi_stmt(at));

        if (!call || is_work(call) || !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE)))
            continue;
        gsi_insert_before(&at, barrier(), GSI_SAME_STMT);
        if (!stmt_ends_bb_p(call) && !gimple_call_tail_p(call))
            gsi_insert_after(&at, barrier(), GSI_NEW_STMT);
    }
}

/* The unwinder passes over a frame whose handlers are all for other types, unless it has a cleanup.
 * With one it enters the landing pad, which then resumes unwinding by an exit that was planned. */
void stop_for_all_exceptions(function *fun)
{
    eh_region handlers = std::exchange(fun->eh->region_tree, nullptr);

    if (!handlers)
        return;

    eh_region cleanup = gen_eh_region_cleanup(nullptr);
    cleanup->inner = handlers;
    for (eh_region region = handlers; region; region = region->next_peer)
        region->outer = cleanup;
}

class Applier
{
public:
    explicit Applier(function *fun) : fun_(fun) {}

    /* Blocks are split last, since the plan speaks of them as they were. */
    void apply(const plan_result &result)
    {
        const plan_action *end = result.actions + result.action_count;

        for (const plan_action *action = result.actions; action != end;)
            action = apply_position(action, end);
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

    /* Returns the first action of the next position. */
    const plan_action *apply_position(const plan_action *first, const plan_action *end)
    {
        WordCode code(variables_);
        const plan_action *action = first;

        for (; action != end && action->handle == first->handle; action++) {
            auto *call = static_cast<gcall *>(action->handle);

            if (action->operation == PLAN_ADOPT)
                adopts_ = true;
            else if (action->operation == PLAN_NO_JUMP)
                gimple_call_set_tail(call, false);
            else if (action->operation == PLAN_GUARD)
                guarded_.emplace_back(call, action->cleanup);
            else if (action->operation != PLAN_SAVE_SITE || !is_at_entry(*action))
                code.add(action->operation, action->site, action->caller);
        }
        if (code.statements())
            insert(*first, code.statements());
        return action;
    }

    /* There the test for a new thread has loaded the site already. */
    bool is_at_entry(const plan_action &action) const
    {
        return adopts_ && action.handle == ENTRY_BLOCK_PTR_FOR_FN(fun_);
    }

    void insert(const plan_action &action, gimple_seq statements)
    {
        if (action.position == PLAN_AT_EDGE) {
            gsi_insert_seq_on_edge(static_cast<edge>(action.handle), statements);
        } else if (action.position == PLAN_AT_STEP) {
            insert_before(gsi_for_stmt(static_cast<gimple *>(action.handle)), statements);
        } else if (action.handle == ENTRY_BLOCK_PTR_FOR_FN(fun_)) {
            at_entry_ = statements;
        } else {
            insert_before(gsi_after_labels(static_cast<basic_block>(action.handle)), statements);
        }
    }

    /* A call that returns twice has to stay the first of its block. */
    static void insert_before(gimple_stmt_iterator at, gimple_seq statements)
    {
        gimple_stmt_iterator next = at;

        if (!gsi_end_p(next) && is_gimple_debug(gsi_stmt(next)))
            gsi_next_nondebug(&next);
        if (gsi_end_p(next) || !is_gimple_call(gsi_stmt(next)) ||
            !(gimple_call_flags(gsi_stmt(next)) & ECF_RETURNS_TWICE)) {
            gsi_insert_seq_before(&at, statements, GSI_SAME_STMT);
            return;
        }

        edge way = nullptr;
        edge_iterator ways;
        FOR_EACH_EDGE (way, ways, gsi_bb(at)->preds)
            if (!(way->flags & EDGE_ABNORMAL))
                gsi_insert_seq_on_edge(way, statements);
    }

    /*     saved_site = word.site;
     *     if (saved_site == 0) { if (module.adopt) module.adopt(); saved_site = word.site; }
     */
    void insert_adoption()
    {
        static_assert(TTRACE_SITE_NEW_THREAD == 0);
        split_edge(entry_edge()); /* a successor with no phis */

        basic_block test = split_edge(entry_edge());
        append(test, code_for(PLAN_SAVE_SITE));
        append(branch_if_zero(test, variables_.saved_site), code_for(PLAN_ADOPT));
    }

    gimple_seq code_for(plan_operation operation) const
    {
        WordCode code(variables_);

        code.add(operation);
        return code.statements();
    }

    gimple_seq cleanup_code(unsigned cleanup, eh_region region) const
    {
        WordCode code(variables_);

        for (plan_operation operation : {PLAN_RESTORE_CONTEXT, PLAN_RESTORE_SITE, PLAN_CLOSE})
            if (cleanup & 1U << operation)
                code.add(operation);

        gimple_seq statements = code.statements();
        tree exception = make_ssa_name(ptr_type_node);
        gcall *fetch = gimple_build_call(builtin_decl_implicit(BUILT_IN_EH_POINTER), 1,
                                         build_int_cst(integer_type_node, region->index));
        gcall *resume =
            gimple_build_call(builtin_decl_implicit(BUILT_IN_UNWIND_RESUME), 1, exception);

        gimple_call_set_lhs(fetch, exception);
        gimple_call_set_ctrl_altering(resume, true);
        gimple_seq_add_stmt(&statements, fetch);
        gimple_seq_add_stmt(&statements, resume);
        return statements;
    }

    /* Exceptions have been lowered by now, so this is what a cleanup would have become. */
    eh_landing_pad make_landing_pad(unsigned cleanup) const
    {
        eh_region region = gen_eh_region_cleanup(nullptr);
        eh_landing_pad pad = gen_eh_landing_pad(region);
        basic_block block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(fun_)->prev_bb);

        block->count = profile_count::zero();
        if (current_loops)
            add_bb_to_loop(block, current_loops->tree_root);
        pad->post_landing_pad = gimple_block_label(block);
        EH_LANDING_PAD_NR(pad->post_landing_pad) = pad->index;
        append(block, cleanup_code(cleanup, region));
        return pad;
    }

    void guard(gcall *call, unsigned cleanup)
    {
        eh_landing_pad &pad = pads_[cleanup];

        if (!pad)
            pad = make_landing_pad(cleanup);
        if (!stmt_ends_bb_p(call))
            split_block(gimple_bb(call), call);
        add_stmt_to_eh_lp(call, pad->index);
        make_edge(gimple_bb(call), label_to_block(fun_, pad->post_landing_pad), EDGE_EH)
            ->probability = profile_probability::never();
    }

    function *fun_;
    WordVariables variables_;
    bool adopts_ = false;
    gimple_seq at_entry_ = nullptr;
    std::vector<std::pair<gcall *, unsigned>> guarded_;
    std::map<unsigned, eh_landing_pad> pads_; /* by cleanup */
};

} // namespace

void apply_plan(function *fun, const plan_result &result)
{
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    stop_for_all_exceptions(fun);
    Applier(fun).apply(result);

    basic_block block = nullptr;
    FOR_EACH_BB_FN (block, fun)
        pin_pure_calls(block);
    mark_virtual_operands_for_renaming(fun);
}

} // namespace ttrace
