/* ttrace diff: what got slower, and under whom? */
#include "cli/analysis/narrowing.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/commands/commands.h"
#include "cli/output/diff_output.h"
#include "cli/output/warnings.h"

#include <stdlib.h>
#include <string.h>

struct settings {
    enum view_by by;
    enum format format;
    struct gate gate;
    bool allows_incomplete;
};

static void set_gate(void *field, const char *value)
{
    char *end;
    double percent = strtod(value, &end);
    bool is_decimal = end > value && value + strspn(value, " 0123456789.") >= end;

    end += strspn(end, " ");
    if (!is_decimal || (*end && strcmp(end, "%") != 0))
        message_exit("--fail-above takes a percentage such as 5%% or 2.5%%, not '%s'", value);
    if (!*end && percent > 0 && percent < 1)
        message_exit("--fail-above %g could be %g%% or %g%%; write the one that you mean", percent,
                     percent, 100 * percent);
    *(struct gate *)field = (struct gate){true, percent};
}

static const struct command_option options[] = {
    {"by", 0, "VIEW", VIEW_BY_HELP, view_set_by, offsetof(struct settings, by)},
    {"fail-above", 0, "N%",
     "exit with status 1 if a row or the whole grew, beyond\nnoise, by over N% of BASE's traced "
     "time",
     set_gate, offsetof(struct settings, gate)},
    {"allow-incomplete", 0, NULL, "let the gate take processes that ended unseen", option_set_flag,
     offsetof(struct settings, allows_incomplete)},
    {"format", 0, "FORMAT", FORMAT_HELP, format_set, offsetof(struct settings, format)},
    {0},
};

struct diff_job {
    struct run_times times;
    struct run_times fallback; /* by function; kept up while the default view may come to that */
    bool falls_back;
    struct summary summaries[SIDES];
    enum side side;
    struct known_names names; /* of that side */
    struct name_query under;  /* likewise: --under must be on each */
};

static void add_tree(void *context, const struct tree *tree)
{
    struct diff_job *job = context;

    summary_add(&job->summaries[job->side], tree);
    if (job->under.text) {
        struct name_match match = name_query_match(&job->under, tree);

        name_match_free(&match);
        known_names_add(&job->names, tree);
    }
    run_times_add(&job->times, job->side, tree);
    job->falls_back &= !tree_has_categories(tree);
    if (job->falls_back)
        run_times_add(&job->fallback, job->side, tree);
}

/* What measured less than a whole run must not pass for a fast one. */
static void require_measured(const struct summary *summary, const char *path,
                             const struct settings *settings)
{
    if (summary->running_count)
        message_exit("%s: the gate refuses an incomplete trace: a process is still running; wait "
                     "for its end, or take a whole trace of it with 'ttrace save'",
                     path);
    if (summary->died_count && !settings->allows_incomplete)
        message_exit("%s: the gate refuses an incomplete trace: %s did not finish; if it crashed, "
                     "run it again, and if it always ends unseen, as the workers of a Python pool "
                     "and a Go host do, pass --allow-incomplete",
                     path, summary->died);
    if (!summary->traced.self_ns)
        message_exit("%s: the gate refuses a side with no traced time. %s", path,
                     summary->left_out.self_ns ? "--ignore, --under or --thread left all of it out."
                                               : warnings_empty_sentence(summary, TIME_WALL));
}

static void read_side(struct diff_job *job, struct narrowing *narrowing, char *path,
                      const struct settings *settings)
{
    job->under =
        (struct name_query){.text = narrowing->under.text, .roles = narrowing->under.roles};
    narrowing_visit(narrowing, (struct operands){&path, 1}, add_tree, job);
    if (job->under.text)
        name_query_check(&job->under, &job->names, name_printf("%s: --under", path));
    name_query_free(&job->under);
    known_names_free(&job->names);
    if (settings->gate.is_set)
        require_measured(&job->summaries[job->side], path, settings);
}

/* Without --time, the sides are compared in CPU time if a report of either would show that, and the
 * other has it too. A gate is for scripts, whatever its format. */
static enum time_kind choose_time(struct time_choice choice, const struct summary summaries[SIDES],
                                  bool for_people)
{
    enum time_kind time = choice.time;

    for (enum side side = 0; side < SIDES; side++) {
        time_require(choice.time, &summaries[side]);
        if (!summaries[SIDES - 1 - side].without_cpu &&
            time_to_show(choice, &summaries[side], for_people) == TIME_CPU)
            time = TIME_CPU;
    }
    return time;
}

static struct diff compare_sides(struct diff_job *job, struct time_choice choice,
                                 const struct settings *settings)
{
    struct run_times *times = job->falls_back ? &job->fallback : &job->times;
    const struct summary *base = &job->summaries[SIDE_BASE], *new = &job->summaries[SIDE_NEW];
    bool for_people = settings->format == FORMAT_TABLE && !settings->gate.is_set;
    enum time_kind time = choose_time(choice, job->summaries, for_people);
    bool hides_time = !choice.is_set && !base->without_cpu && !new->without_cpu &&
                      (waits_much(&base->traced) || waits_much(&new->traced));
    struct diff diff = {.summaries = job->summaries, .gate = settings->gate};

    run_times_join_moved(times);
    diff.comparison = compare(times, time);

    bool passes_on_wall_time = settings->gate.is_set && time == TIME_WALL &&
                               !comparison_culprit(&diff.comparison, settings->gate.percent);
    if (hides_time && (for_people || passes_on_wall_time))
        diff.hidden = compare(times, for_people ? TIME_WAIT : TIME_CPU);
    return diff;
}

static int run_diff(int argc, char **argv)
{
    struct settings settings = {0};
    struct narrowing narrowing = {0};
    struct option_group groups[] = {{options, &settings, NULL}, narrowing_options(&narrowing), {0}};
    struct operands sides = options_parse(&diff_command, groups, argc, argv);
    struct diff_job job = {
        .times.view = {.by = settings.by ? settings.by : VIEW_CATEGORY, .across_runs = true},
        .fallback.view = {.by = VIEW_FUNCTION, .across_runs = true},
        .falls_back = !settings.by,
    };

    if (sides.count != SIDES)
        usage_error(&diff_command, "diff takes two traces or folders, BASE and NEW, not %zu",
                    sides.count);
    narrowing_set_view(&narrowing, settings.by);
    narrowing.purpose =
        settings.gate.is_set && !settings.allows_incomplete ? INPUT_FOR_GATE : INPUT_FOR_MEAN;
    for (; job.side < SIDES; job.side++)
        read_side(&job, &narrowing, sides.values[job.side], &settings);
    narrowing_check(&narrowing);

    struct diff diff = compare_sides(&job, narrowing.time, &settings);
    bool failed = diff.gate.is_set && comparison_culprit(&diff.comparison, diff.gate.percent);
    diff_print(&diff, settings.format);

    free(diff.comparison.changes);
    free(diff.hidden.changes);
    for (enum side side = 0; side < SIDES; side++)
        summary_free(&job.summaries[side]);
    run_times_free(&job.times);
    run_times_free(&job.fallback);
    narrowing_free(&narrowing);
    return failed ? STATUS_GATE_FAILED : STATUS_OK;
}

const struct command diff_command = {
    .name = "diff",
    .synopsis = "[OPTION...] BASE NEW",
    .summary = "show what got slower, and under whom",
    .description =
        "Compares the self times of two traces, or of two folders of them, largest growth\n"
        "first. Given repeated runs, as 'ttrace run --repeat' writes them, it compares\n"
        "their means and tells growth from noise.",
    .run = run_diff,
};
