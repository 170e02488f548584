#include "plugin/gcc/describe.h"

#include "plugin/gcc/callees.h"
#include "plugin/gcc/library_calls.h"
#include "plugin/gcc/module.h"

namespace ttrace
{

bool is_scope_hook(gcall *call)
{
    if (gimple_call_internal_p(call) || gimple_call_fndecl(call))
        return false;
    switch (module_field_read(gimple_call_fn(call))) {
    case TTRACE_FIELD(begin):
    case TTRACE_FIELD(end):
    case TTRACE_FIELD(coroutine_enter):
    case TTRACE_FIELD(coroutine_leave):
        return true;
    default:
        return false;
    }
}

namespace
{

struct Origin {
    int number;
    int category;
};

bool loads_before_hook(gimple *statement)
{
    return gimple_has_volatile_ops(statement) && gimple_assign_load_p(statement) &&
           module_field_read(gimple_assign_rhs1(statement)) == TTRACE_FIELD(before);
}

/* A locked instruction, a pause or a fence may be all that a hot loop does. */
bool may_wait(gimple *statement)
{
    if (gasm *assembly = dyn_cast<gasm *>(statement))
        return gimple_asm_volatile_p(assembly) && *gimple_asm_string(assembly);
    return gimple_call_builtin_p(statement, BUILT_IN_MD) && gimple_has_side_effects(statement);
}

float weight_of(gimple *statement)
{
    if (may_wait(statement))
        return PLAN_HEAVY;
    if (gimple_code(statement) == GIMPLE_SWITCH || is_gimple_call(statement))
        return 1;
    return estimate_num_insns(statement, &eni_time_weights);
}

bool passes_callback(gcall *call)
{
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (tree argument = gimple_call_arg(call, i);
            TREE_CODE(argument) == ADDR_EXPR &&
            TREE_CODE(TREE_OPERAND(argument, 0)) == FUNCTION_DECL)
            return true;
    return false;
}

bool is_computed_goto(basic_block block)
{
    gimple_stmt_iterator last = gsi_last_nondebug_bb(block);

    return !gsi_end_p(last) && computed_goto_p(gsi_stmt(last));
}

class Describer
{
public:
    explicit Describer(function *fun)
        : fun_(fun), function_(describe_function(fun)), plan_(plan_create(&function_)),
          numbers_(last_basic_block_for_fn(fun))
    {
    }

    plan *describe()
    {
        basic_block entry = ENTRY_BLOCK_PTR_FOR_FN(fun_);
        basic_block block = nullptr;

        numbers_[entry->index] = plan_add_block(plan_, entry, 1);
        FOR_EACH_BB_FN (block, fun_)
            add_block(block);
        add_edges(entry);
        FOR_EACH_BB_FN (block, fun_)
            add_edges(block);
        return plan_;
    }

private:
    bool has_estimates() const { return profile_status_for_fn(fun_) != PROFILE_ABSENT; }

    Origin origin_of(tree block)
    {
        if (!block || TREE_CODE(block) != BLOCK)
            return {0, has_scopes(fun_->decl) ? PLAN_NONE : function_.category};
        if (auto known = origins_.find(block); known != origins_.end())
            return known->second;

        Origin origin = origin_of(BLOCK_SUPERCONTEXT(block));
        tree inlined = block == DECL_INITIAL(fun_->decl) ? NULL_TREE : inlined_function(block);
        Numbers numbers = inlined ? numbers_of(inlined) : Numbers();
        if (numbers.site != PLAN_NONE || numbers.timed)
            origin = {plan_add_origin(plan_, origin.number, numbers.site, numbers.category),
                      numbers.category};
        return origins_[block] = origin;
    }

    void describe_library_call(plan_step &step, gcall *call) const
    {
        Choice choice = library_call_choice(call);

        if (choice.kind == SELECTION_TIMED)
            step.callee.leaf = false; /* its hook reads the word */
        if (choice.kind != SELECTION_SAMPLED)
            return;

        Numbers numbers = numbers_of_calls(gimple_call_fndecl(call));
        step.origin = plan_add_library_call(plan_, step.origin, numbers.site, numbers.category);
        step.callee.site_suffices = choice.may_be_traced && !passes_callback(call);
    }

    void describe_call(plan_step &step, gcall *call, int category) const
    {
        step.kind = PLAN_CALL;
        step.callee = describe_callee(call, category);
        describe_library_call(step, call);
        if (stmt_can_throw_internal(fun_, call))
            step.unwinding = PLAN_TO_LANDING_PAD;
        else if (stmt_can_throw_external(fun_, call))
            step.unwinding = PLAN_TO_CALLER;
        if (gimple_call_must_tail_p(call))
            step.tail = PLAN_MUST_JUMP;
        else if (gimple_call_tail_p(call))
            step.tail = PLAN_MAY_JUMP;
    }

    /* What the optimiser made up has no block, and goes with the statement before it. */
    void add_statement(gimple *statement, Origin &origin)
    {
        gcall *call = dyn_cast<gcall *>(statement);
        plan_step step = {};

        if (gimple_block(statement) || call)
            origin = origin_of(gimple_block(statement));
        step.handle = statement;
        step.origin = origin.number;
        step.callee.category = PLAN_NONE;
        if (gimple_code(statement) == GIMPLE_RETURN ||
            gimple_call_builtin_p(statement, BUILT_IN_UNWIND_RESUME))
            step.kind = PLAN_EXIT;
        else if (loads_before_hook(statement))
            step.kind = PLAN_CALL;
        else if (call && is_scope_hook(call))
            step.kind = PLAN_SCOPE_HOOK;
        else if (call && !is_work(call))
            describe_call(step, call, origin.category);
        else
            step.weight = weight_of(statement);
        if (step.kind != PLAN_WORK || step.weight > 0 || stmt_ends_bb_p(statement))
            plan_add_step(plan_, &step);
    }

    Origin first_origin(basic_block block)
    {
        for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
            if (gimple_block(gsi_stmt(at)))
                return origin_of(gimple_block(gsi_stmt(at)));
        return origin_of(NULL_TREE);
    }

    void add_block(basic_block block)
    {
        profile_count entries = ENTRY_BLOCK_PTR_FOR_FN(fun_)->count;
        float frequency = has_estimates() ? block->count.to_sreal_scale(entries).to_double() : 1;
        Origin origin = first_origin(block);

        numbers_[block->index] = plan_add_block(plan_, block, frequency);
        for (auto at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
             gsi_next_nondebug(&at))
            add_statement(gsi_stmt(at), origin);
    }

    float probability_of(edge way) const
    {
        if (single_succ_p(way->src))
            return 1;
        if (!has_estimates() || !way->probability.initialized_p())
            return -1;
        return static_cast<float>(way->probability.to_reg_br_prob_base()) / REG_BR_PROB_BASE;
    }

    /* Other abnormal edges are second returns and non-local gotos. */
    void add_edges(basic_block block)
    {
        for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++) {
            edge way = EDGE_SUCC(block, i);
            plan_edge_kind kind = way->flags & EDGE_EH         ? PLAN_EDGE_UNWIND
                                  : way->flags & EDGE_ABNORMAL ? PLAN_EDGE_FIXED
                                                               : PLAN_EDGE_PLAIN;

            if (way->dest != EXIT_BLOCK_PTR_FOR_FN(fun_) &&
                (kind != PLAN_EDGE_FIXED || is_computed_goto(block)))
                plan_add_edge(plan_, numbers_[block->index], numbers_[way->dest->index], kind,
                              probability_of(way), way);
        }
    }

    function *fun_;
    plan_function function_;
    plan *plan_;
    std::vector<int> numbers_; /* the planner's, by block index */
    std::map<tree, Origin> origins_;
};

} // namespace

plan *describe_to_planner(function *fun)
{
    return Describer(fun).describe();
}

} // namespace ttrace
