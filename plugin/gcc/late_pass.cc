/* Runs after optimisation, which the stores of sampled code therefore leave undisturbed. */
#include "plugin/gcc/passes.h"

#include "plugin/gcc/apply.h"
#include "plugin/gcc/callees.h"
#include "plugin/gcc/describe.h"
#include "plugin/gcc/flow.h"
#include "plugin/gcc/library_calls.h"
#include "plugin/gcc/unit.h"
#include "plugin/gcc/word.h"

namespace ttrace
{

/* Whether the late unit is in use. */
static bool has_unit;

/* Link-time optimisation may have merged or moved the constructor that had the call. */
static void remove_check(function *fun)
{
    for (gcall *call : calls_of(fun)) {
        tree callee = gimple_call_fndecl(call);

        if (callee && DECL_NAME(callee) && id_equal(DECL_NAME(callee), late_pass_check)) {
            gimple_stmt_iterator at = gsi_for_stmt(call);

            unlink_stmt_vdef(call);
            gsi_replace(&at, gimple_build_nop(), false);
            release_defs(call);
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
    if ((!in_lto_p && !needs_late_pass()) || has_attribute(fun->decl, "naked"))
        return 0;
    if (has_unit && (fun->decl == late_unit().constructor() || late_unit().is_closed())) {
        if (!late_unit().is_closed())
            late_unit().close();
        return 0;
    }
    if (in_lto_p || flag_generate_lto)
        remove_check(fun);
    else
        begin_unit(); /* the early pass counts on it */
    if (is_off_limits(fun->decl))
        return 0;

    std::vector<gcall *> timed = find_timed_calls(fun);
    std::unique_ptr<plan, void (*)(plan *)> planned(describe_to_planner(fun), plan_destroy);
    plan_result result = plan_solve(planned.get());
    record_summary(fun->decl, result.summary);
    if (result.action_count == 0 && timed.empty())
        return 0;
    begin_unit();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    stop_for_all_exceptions(fun);
    apply_plan(fun, result);
    time_calls(fun, timed);
    mark_virtual_operands_for_renaming(fun);
    return TODO_update_ssa;
}

/* A function that is added now is compiled after all others. So the unit is complete by the time
 * that its constructor comes to the late pass. */
void finish_late_pass()
{
    if (!has_unit || late_unit().constructor())
        return;
    /* The compiled function is half freed, and cannot be come back to. GCC allows for this. */
    if (cfun)
        pop_cfun();
    late_unit().define_constructor(program_word());
}

} // namespace ttrace
