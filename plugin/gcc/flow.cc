#include "plugin/gcc/flow.h"

namespace ttrace
{

std::vector<gcall *> calls_of(function *fun)
{
    std::vector<gcall *> calls;
    basic_block block = nullptr;

    FOR_EACH_BB_FN (block, fun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at)))
                calls.push_back(call);
    return calls;
}

void append(basic_block block, gimple_seq statements)
{
    gimple_stmt_iterator end = gsi_last_bb(block);

    gsi_insert_seq_after(&end, statements, GSI_NEW_STMT);
}

/* GCC forgets that a leaf such as abort() alters control. */
bool ends_block(gcall *call)
{
    return stmt_ends_bb_p(call) || gimple_call_noreturn_p(call);
}

edge edge_before(gcall *call)
{
    gimple_stmt_iterator previous = gsi_for_stmt(call);

    gsi_prev(&previous);
    return gsi_end_p(previous) ? split_block_after_labels(gimple_bb(call))
                               : split_block(gimple_bb(call), gsi_stmt(previous));
}

std::vector<edge> edges_after(gcall *call)
{
    if (!ends_block(call))
        return {split_block(gimple_bb(call), call)};

    std::vector<edge> ways;
    for (unsigned i = 0; i < EDGE_COUNT(gimple_bb(call)->succs); i++)
        if (edge way = EDGE_SUCC(gimple_bb(call), i); !(way->flags & EDGE_ABNORMAL))
            ways.push_back(way);
    return ways;
}

void insert_if(edge way, gimple_seq test, tree value, tree_code code, gimple_seq then,
               profile_probability odds)
{
    basic_block join = split_edge(way); /* it has no phis */
    basic_block head = split_edge(single_pred_edge(join));
    edge onward = single_succ_edge(head);
    basic_block aside = create_empty_bb(head);
    edge detour = make_edge(head, aside, EDGE_TRUE_VALUE);

    append(head, test);
    append(head,
           gimple_build_cond(code, value, build_zero_cst(TREE_TYPE(value)), NULL_TREE, NULL_TREE));
    make_single_succ_edge(aside, join, EDGE_FALLTHRU);
    detour->probability = odds;
    onward->probability = odds.invert();
    onward->flags = EDGE_FALSE_VALUE;
    aside->count = detour->count();
    if (current_loops)
        add_bb_to_loop(aside, head->loop_father);
    append(aside, then);
}

/* Exceptions have been lowered by now, so this is what a cleanup would have become. */
eh_landing_pad make_cleanup(function *fun, gimple_seq statements)
{
    eh_region region = gen_eh_region_cleanup(nullptr);
    eh_landing_pad pad = gen_eh_landing_pad(region);
    basic_block block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(fun)->prev_bb);
    tree exception = make_ssa_name(ptr_type_node);
    gcall *fetch = gimple_build_call(builtin_decl_implicit(BUILT_IN_EH_POINTER), 1,
                                     build_int_cst(integer_type_node, region->index));
    gcall *resume = gimple_build_call(builtin_decl_implicit(BUILT_IN_UNWIND_RESUME), 1, exception);

    block->count = profile_count::zero();
    if (current_loops)
        add_bb_to_loop(block, current_loops->tree_root);
    pad->post_landing_pad = gimple_block_label(block);
    EH_LANDING_PAD_NR(pad->post_landing_pad) = pad->index;
    gimple_call_set_lhs(fetch, exception);
    gimple_call_set_ctrl_altering(resume, true);
    gimple_seq_add_stmt(&statements, fetch);
    gimple_seq_add_stmt(&statements, resume);
    append(block, statements);
    return pad;
}

void unwind_to(gcall *call, eh_landing_pad pad)
{
    if (!ends_block(call))
        split_block(gimple_bb(call), call);
    add_stmt_to_eh_lp(call, pad->index);
    make_edge(gimple_bb(call), label_to_block(cfun, pad->post_landing_pad), EDGE_EH)->probability =
        profile_probability::never();
}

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

} // namespace ttrace
