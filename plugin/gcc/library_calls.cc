#include "plugin/gcc/library_calls.h"

#include "plugin/gcc/flow.h"
#include "plugin/gcc/module.h"
#include "plugin/gcc/unit.h"

namespace ttrace
{

/* Whether GCC will put instructions in place of a call of one of libc's functions. It does not say
 * before it has, so this follows its usual choices. */
static bool will_be_expanded(gcall *call)
{
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
        return false;

    tree length = gimple_call_num_args(call) == 3 ? gimple_call_arg(call, 2) : NULL_TREE;
    auto is_at_most = [&](unsigned most) {
        return tree_fits_uhwi_p(length) && tree_to_uhwi(length) <= most;
    };
    switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMSET:
        return optimize && (is_at_most(longest_inline_copy) ||
                            (copies_inline_for_size && optimize_bb_for_size_p(gimple_bb(call))));
    case BUILT_IN_MEMCMP_EQ:
        return is_at_most(longest_inline_comparison);
    case BUILT_IN_ALLOCA:
        return true;
    default:
        return optimize && !gimple_vdef(call) && replacement_internal_fn(call) != IFN_LAST;
    }
}

Choice library_call_choice(gcall *call)
{
    tree callee = gimple_call_fndecl(call);

    if (!callee || is_work(call) || gimple_call_must_tail_p(call) ||
        (gimple_call_flags(call) & ECF_RETURNS_TWICE) || has_attribute(cfun->decl, "no_ttrace"))
        return {};

    Choice choice = choice_for_calls(callee);
    return choice.kind == SELECTION_NONE || will_be_expanded(call) ? Choice() : choice;
}

std::vector<gcall *> find_timed_calls(function *fun)
{
    std::vector<gcall *> timed;

    for (gcall *call : calls_of(fun)) {
        if (library_call_choice(call).kind == SELECTION_TIMED) {
            gimple_call_set_tail(call, false);
            timed.push_back(call);
        }
    }
    return timed;
}

static tree loaded(gimple_seq *statements, tree source)
{
    tree value = make_ssa_name(TREE_TYPE(source));

    gimple_seq_add_stmt(statements, gimple_build_assign(value, source));
    return value;
}

static gimple_seq hook_call(tree field, tree argument, tree result, location_t location)
{
    gimple_seq statements = nullptr;
    gcall *call = gimple_build_call(loaded(&statements, field), 1, argument);

    gimple_call_set_lhs(call, result);
    gimple_call_set_nothrow(call, true);
    gimple_set_location(call, location);
    gimple_seq_add_stmt(&statements, call);
    return statements;
}

/* The site, or 0 if the callee turns out to be timed where it is defined. */
static tree load_site(gimple_seq *statements, const site &site)
{
    tree marker =
        optional_symbol(selection_timed_marker(the_selection(), site.symbol), ptr_type_node);
    tree address = loaded(statements, address_of(marker));
    tree id = loaded(statements, late_unit().slot_site(site));
    tree is_alone = make_ssa_name(boolean_type_node);
    tree chosen = make_ssa_name(uint32_type_node);

    gimple_seq_add_stmt(statements, gimple_build_assign(is_alone, EQ_EXPR, address,
                                                        build_zero_cst(TREE_TYPE(address))));
    gimple_seq_add_stmt(statements, gimple_build_assign(chosen, COND_EXPR, is_alone, id,
                                                        build_zero_cst(uint32_type_node)));
    return chosen;
}

static void time_call(gcall *call)
{
    location_t location = gimple_location(call);
    tree token = create_tmp_reg(uint64_type_node, "ttrace");
    gimple_seq test = nullptr;
    tree site = load_site(&test, choice_for_calls(gimple_call_fndecl(call)).site);
    tree begin = module_hook(TTRACE_FIELD(begin), uint64_type_node, {uint32_type_node});

    gimple_seq_add_stmt(&test, gimple_build_assign(token, build_zero_cst(uint64_type_node)));
    insert_if(edge_before(call), test, site, NE_EXPR, hook_call(begin, site, token, location),
              profile_probability::likely());
    for (edge way : edges_after(call)) {
        tree end = module_hook(TTRACE_FIELD(end), void_type_node, {uint64_type_node});

        insert_if(way, nullptr, token, NE_EXPR, hook_call(end, token, NULL_TREE, location),
                  profile_probability::likely());
    }
}

void time_calls(function *fun, const std::vector<gcall *> &calls)
{
    eh_landing_pad onward = nullptr;

    for (gcall *call : calls) {
        if (stmt_can_throw_external(fun, call))
            unwind_to(call, onward ? onward : onward = make_cleanup(fun, nullptr));
        time_call(call);
    }
}

} // namespace ttrace
