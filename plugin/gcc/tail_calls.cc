#include "plugin/plan/linkage.h"

#include "plugin/gcc/tail_calls.h"

#include "plugin/gcc/flow.h"
#include "plugin/gcc/sites.h"
#include "plugin/gcc/trees.h"

namespace ttrace
{

using Jumps = std::vector<jump>;

/* By function. They are guessed until it is compiled, and exact from then on. */
static std::map<const void *, Jumps> jumps_by_function;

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

static const std::vector<tree> &functions_with_address_taken()
{
    static const std::vector<tree> functions = [] {
        std::vector<tree> found;
        cgraph_node *node = nullptr;

        FOR_EACH_DEFINED_FUNCTION(node)
        if (node->address_taken && definition_of(node->decl))
            found.push_back(keep(definition_of(node->decl)->decl));
        return found;
    }();

    return functions;
}

/* At link time the statement is not loaded until its function is compiled. */
static void add_indirect_jump(Jumps &jumps, gcall *call, cgraph_node *host)
{
    if (!call || may_dispatch(call, host))
        return jumps.push_back({JUMP_TO_OWN_KIND, nullptr});
    for (tree candidate : functions_with_address_taken())
        if (is_call_of_like(call, TREE_TYPE(candidate)))
            jumps.push_back({JUMP_TO_CANDIDATE, candidate});
}

static bool is_sampled_elsewhere(tree callee)
{
    if (!fndecl_built_in_p(callee) && guess_choice(callee) == SELECTION_SAMPLED)
        return !selection_names_as_library(the_selection(), symbol_of(callee));

    Choice choice = noted_choice(callee);
    return choice.kind == SELECTION_SAMPLED && !choice.site.library;
}

static void add_direct_jump(Jumps &jumps, tree callee)
{
    if (cgraph_node *node = definition_of(callee))
        jumps.push_back({JUMP_TO_FUNCTION, keep(node->decl)});
    else if (is_sampled_elsewhere(callee))
        jumps.push_back({JUMP_TO_SAMPLED_ELSEWHERE, nullptr});
}

/* For a function that is yet to be compiled, and what will be inlined into it. */
static void guess_jumps(Jumps &jumps, cgraph_node *node, cgraph_node *host)
{
    for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee)
        if (!call->call_stmt || may_come_last(call))
            add_indirect_jump(jumps, call->call_stmt, host);
    for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
        if (call->call_stmt && !may_come_last(call))
            continue;
        if (call->inline_failed)
            add_direct_jump(jumps, call->callee->decl);
        else
            guess_jumps(jumps, call->callee, host);
    }
}

static jumps list_jumps(const void *function, void *)
{
    auto [entry, is_new] = jumps_by_function.try_emplace(function);

    if (is_new)
        if (cgraph_node *node = cgraph_node::get(static_cast<const_tree>(function)))
            guess_jumps(entry->second, node, node);
    return {entry->second.data(), entry->second.size()};
}

static void add_jumps(Jumps &jumps, gcall *call)
{
    if (!gimple_call_tail_p(call) || gimple_call_internal_p(call))
        return;
    if (tree callee = gimple_call_fndecl(call))
        add_direct_jump(jumps, callee);
    else
        add_indirect_jump(jumps, call, cgraph_node::get(current_function_decl));
}

bool keeps_jump(gcall *call)
{
    Jumps own;

    add_jumps(own, call);
    return gimple_call_must_tail_p(call) ||
           linkage_may_loop(current_function_decl, {own.data(), own.size()}, list_jumps, nullptr);
}

bool has_kept_jump(function *fun)
{
    std::vector<gcall *> calls = calls_of(fun);
    Jumps &exact = jumps_by_function[keep(fun->decl)] = {};

    for (gcall *call : calls)
        add_jumps(exact, call);
    return std::any_of(calls.begin(), calls.end(), keeps_jump);
}

} // namespace ttrace
