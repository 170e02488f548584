/* ttrace diff: what got slower, and under whom? */
#include "cli/analysis/narrowing.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/output/diff_output.h"

#include <stdlib.h>
#include <string.h>

struct settings {
    enum view_by by;
    enum format format;
    struct gate gate;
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
};

static void add_tree(void *context, const struct tree *tree)
{
    struct diff_job *job = context;

    summary_add(&job->summaries[job->side], tree);
    known_names_add(&job->names, tree);
    run_times_add(&job->times, job->side, tree);
    job->falls_back &= !tree_has_categories(tree);
    if (job->falls_back)
        run_times_add(&job->fallback, job->side, tree);
}

/* What measured less than a whole run must not pass for a fast one. */
static void require_measured(const struct summary *summary, const char *path)
{
    if (!summary_complete(summary))
        message_exit("%s: the gate refuses an incomplete trace: %s %s; run it again to its end",
                     path, summary->incomplete,
                     summary->died_count ? "did not finish" : "is still running");
    if (!summary->traced_ns)
        message_exit("%s: the gate refuses a side with no traced time; %s", path,
                     summary->left_out_ns
                         ? "--ignore or --under left all of it out"
                         : "check that its filter or its annotations chose code that ran");
}

static void read_side(struct diff_job *job, struct narrowing *narrowing, char *path)
{
    narrowing_visit(narrowing, (struct operands){&path, 1}, add_tree, job);
    if (narrowing->under)
        known_names_require(&job->names, name_printf("%s: --under", path), narrowing->under,
                            ROLE_TIMED);
    known_names_free(&job->names);
    if (narrowing->purpose == INPUT_FOR_GATE)
        require_measured(&job->summaries[job->side], path);
}

static int diff(int argc, char **argv)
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
    narrowing.purpose = settings.gate.is_set ? INPUT_FOR_GATE : INPUT_FOR_MEAN;
    for (; job.side < SIDES; job.side++)
        read_side(&job, &narrowing, sides.values[job.side]);
    narrowing_check(&narrowing);

    struct comparison comparison = compare(job.falls_back ? &job.fallback : &job.times);
    bool failed = settings.gate.is_set && comparison_culprit(&comparison, settings.gate.percent);
    diff_print(&comparison, job.summaries, &settings.gate, settings.format);

    free(comparison.changes);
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
    .run = diff,
};
