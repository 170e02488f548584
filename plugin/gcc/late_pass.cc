/* Runs after optimisation, which the stores of sampled code therefore leave undisturbed. */
#include "plugin/gcc/passes.h"

#include "plugin/gcc/apply.h"
#include "plugin/gcc/callees.h"
#include "plugin/gcc/describe.h"
#include "plugin/gcc/unit.h"
#include "plugin/gcc/word.h"

namespace ttrace
{

/* Whether the unit of sampled sites is in use. */
static bool has_unit;

/* Link-time optimisation may have merged or moved the constructor that had the call. */
static void remove_check(function *fun)
{
    basic_block block = nullptr;

    FOR_EACH_BB_FN (block, fun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;

            if (callee && DECL_NAME(callee) && id_equal(DECL_NAME(callee), late_pass_check)) {
                unlink_stmt_vdef(statement);
                gsi_replace(&at, gimple_build_nop(), false);
                release_defs(statement);
            }
        }
}

static void begin_unit()
{
    if (!std::exchange(has_unit, true))
        reserve_sites();
}

unsigned late_pass(function *fun)
{
    if ((!in_lto_p && !any_sampled()) || has_attribute(fun->decl, "naked"))
        return 0;
    if (has_unit && (fun->decl == sampled_unit().constructor() || sampled_unit().is_closed())) {
        if (!sampled_unit().is_closed())
            sampled_unit().close();
        return 0;
    }
    if (in_lto_p || flag_generate_lto)
        remove_check(fun);
    else
        begin_unit(); /* the early pass counts on it */
    if (is_off_limits(fun->decl))
        return 0;

    std::unique_ptr<plan, void (*)(plan *)> planned(describe_to_planner(fun), plan_destroy);
    plan_result result = plan_solve(planned.get());
    record_summary(fun->decl, result.summary);
    if (result.action_count == 0)
        return 0;
    begin_unit();
    apply_plan(fun, result);
    return TODO_update_ssa;
}

/* A function that is added now is compiled after all others. So the unit is complete by the time
 * that its constructor comes to the late pass. */
void finish_late_pass()
{
    if (!has_unit || sampled_unit().constructor())
        return;
    /* The compiled function is half freed, and cannot be come back to. GCC allows for this. */
    if (cfun)
        pop_cfun();
    sampled_unit().define_constructor(program_word());
}

} // namespace ttrace
