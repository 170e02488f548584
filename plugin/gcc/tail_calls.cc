#include "plugin/gcc/tail_calls.h"

#include "plugin/gcc/describe.h"
#include "plugin/gcc/sites.h"

namespace ttrace
{

/* By DECL_UID: whether a chain can go on for ever from the function. */
static std::map<unsigned, bool> leads_to_loop;

cgraph_node *definition_of(tree callee)
{
    cgraph_node *node = cgraph_node::get(callee);

    if (node)
        node = node->ultimate_alias_target();
    if (!node || !node->definition || node->thunk || node->ifunc_resolver)
        return nullptr;
    return DECL_EXTERNAL(node->decl) ? nullptr : node;
}

/* Whether a statement that is not fully optimised yet will remain, and keep a call before it from
 * being the last. A call that is inlined may come to nothing. */
static bool will_remain(cgraph_node *caller, gimple *statement)
{
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        cgraph_edge *known = is_work(call) ? nullptr : caller->get_edge(call);
        return known && known->inline_failed && gimple_has_side_effects(call);
    }
    if (!gimple_store_p(statement) || gimple_clobber_p(statement))
        return false;

    tree base = get_base_address(gimple_get_lhs(statement));
    return !DECL_P(base) || is_global_var(base);
}

static bool ends_quietly(cgraph_node *caller, gimple_stmt_iterator at)
{
    while (!gsi_end_p(at) && !will_remain(caller, gsi_stmt(at)))
        gsi_next(&at);
    return gsi_end_p(at);
}

static bool may_come_last(cgraph_edge *call)
{
    gimple_stmt_iterator after = gsi_for_stmt(call->call_stmt);
    std::vector<basic_block> reached;
    std::set<basic_block> seen;

    gsi_next(&after);
    if (ends_quietly(call->caller, after))
        reached.push_back(gimple_bb(call->call_stmt));
    while (!reached.empty()) {
        basic_block block = reached.back();

        reached.pop_back();
        for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++) {
            edge way = EDGE_SUCC(block, i);

            if (way->dest->index == EXIT_BLOCK)
                return true;
            if (!(way->flags & EDGE_COMPLEX) && seen.insert(way->dest).second &&
                ends_quietly(call->caller, gsi_start_bb(way->dest)))
                reached.push_back(way->dest);
        }
    }
    return false;
}

/* To GCC all pointers are alike, and so would most wrappers be with what they call. */
static bool is_call_of_like(gcall *call, tree type)
{
    tree other = TYPE_ARG_TYPES(gimple_call_fntype(call));
    auto target_kind = [](tree parameter) {
        return POINTER_TYPE_P(parameter) ? TREE_CODE(TREE_TYPE(parameter)) : ERROR_MARK;
    };

    for (tree own = TYPE_ARG_TYPES(type); own && other;
         own = TREE_CHAIN(own), other = TREE_CHAIN(other))
        if (target_kind(TREE_VALUE(own)) != target_kind(TREE_VALUE(other)))
            return false;
    return types_compatible_p(gimple_call_fntype(call), type);
}

/* Whether an indirect call that `node` makes may go to a function like itself, or like one whose
 * helper it is. Coroutines transfer to each other whatever their types. */
static bool may_dispatch(gcall *call, cgraph_node *node)
{
    const function *body = DECL_STRUCT_FUNCTION(node->decl);

    if ((body && body->coroutine_component) || is_call_of_like(call, TREE_TYPE(node->decl)))
        return true;
    for (cgraph_edge *up = node->callers; up; up = up->next_caller) {
        const cgraph_node *caller = up->caller->inlined_to ? up->caller->inlined_to : up->caller;

        if (is_call_of_like(call, TREE_TYPE(caller->decl)))
            return true;
    }
    return false;
}

static bool may_loop(tree callee);

/* For a function that is yet to be compiled, and what will be inlined into it. At link time its
 * statements are not loaded. */
static bool may_jump_into_loop(cgraph_node *node, cgraph_node *host)
{
    for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee)
        if (!call->call_stmt || (may_dispatch(call->call_stmt, host) && may_come_last(call)))
            return true;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if ((!call->call_stmt || may_come_last(call)) &&
            (call->inline_failed ? may_loop(call->callee->decl)
                                 : may_jump_into_loop(call->callee, host)))
            return true;
    return false;
}

/* A function counts as leading to a loop while it is being examined: to meet it again is one. */
static bool may_loop(tree callee)
{
    cgraph_node *node = definition_of(callee);

    if (!node)
        return numbers_of(callee).site != PLAN_NONE ||
               (!fndecl_built_in_p(callee) && guess_choice(callee) == SELECTION_SAMPLED);

    auto [entry, is_new] = leads_to_loop.try_emplace(DECL_UID(node->decl), true);
    if (is_new)
        entry->second = may_jump_into_loop(node, node);
    return entry->second;
}

bool keeps_jump(gcall *call)
{
    if (gimple_call_must_tail_p(call))
        return true;
    if (!gimple_call_tail_p(call) || gimple_call_internal_p(call))
        return false;
    if (tree callee = gimple_call_fndecl(call))
        return may_loop(callee);
    return may_dispatch(call, cgraph_node::get(current_function_decl));
}

bool has_kept_jump(function *fun)
{
    bool &known = leads_to_loop[DECL_UID(fun->decl)] = true;
    basic_block block = nullptr;

    FOR_EACH_BB_FN (block, fun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at)); call && keeps_jump(call))
                return true;
    return known = false;
}

} // namespace ttrace
