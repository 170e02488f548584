/* ttrace latency: how long does one call take, and which were slow? */
#include "cli/analysis/known_names.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/options.h"
#include "cli/commands/commands.h"
#include "cli/input/input.h"
#include "cli/output/latency_output.h"

#include <stdlib.h>

struct latency_job {
    struct latencies latencies;
    const char *since;
    enum format format;
    struct summary summary;
    struct known_names known_names;
};

static void set_name(void *field, const char *value)
{
    const char **name = field;

    if (*name)
        message_exit("--name may be given only once; a pattern such as 'db_*' matches several");
    *name = name_intern(value);
}

static const struct command_option options[] = {
    {"name", 0, "NAME", "only that one, with its histogram and its\nslowest calls", set_name,
     offsetof(struct latency_job, latencies.name)},
    {"since", 0, "TRACE", "keep the calls that ended after that earlier\ntrace of the same process",
     option_set_text, offsetof(struct latency_job, since)},
    {"format", 0, "FORMAT", FORMAT_HELP, format_set, offsetof(struct latency_job, format)},
    {0},
};

static void add_profile(void *context, struct profile *profile, const struct input_origin *origin)
{
    struct latency_job *job = context;
    struct tree tree = tree_of(profile);

    tree.is_window = job->since;
    tree_sum(&tree);
    summary_add(&job->summary, &tree);
    known_names_add(&job->known_names, &tree);
    latencies_add(&job->latencies, &tree, origin->time_map);
    tree_free(&tree);
}

static int run_latency(int argc, char **argv)
{
    struct latency_job job = {0};
    struct option_group groups[] = {{options, &job, NULL}, {0}};
    struct operands traces = options_parse(&latency_command, groups, argc, argv);
    const char *name = job.latencies.name;

    if (!traces.count)
        usage_error(&latency_command, "latency needs a TRACE");
    input_visit(&(struct input_request){.paths = traces.values,
                                        .path_count = traces.count,
                                        .since = job.since,
                                        .with_events = true,
                                        .with_time_map = name},
                add_profile, &job);
    if (summary_is_from_perf(&job.summary))
        message_exit("perf's samples do not say how long a call took; build the program with the "
                     "plugin, and time the function with a filter's 'include' rule");

    size_t count;
    struct latency_row *rows = latencies_sorted(&job.latencies, &count);
    if (name && !count)
        known_names_refuse(&job.known_names, "--name", name, ROLE_TIMED | ROLE_SPAN);
    latency_print(&(struct latency_report){rows, count, name, &job.summary}, job.format);
    free(rows);
    latencies_free(&job.latencies);
    known_names_free(&job.known_names);
    summary_free(&job.summary);
    return STATUS_OK;
}

const struct command latency_command = {
    .name = "latency",
    .synopsis = "[OPTION...] TRACE...",
    .summary = "show how long one call takes, and the slowest calls",
    .description = "Prints the count, the extremes and the percentiles of the calls of each timed\n"
                   "function, block and span, callees included. The count and the extremes are\n"
                   "exact, and the percentiles within 10%. Several traces are added up.",
    .run = run_latency,
};
