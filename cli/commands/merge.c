/* ttrace merge: one trace of many processes. */
#include "cli/arithmetic/profile_copy.h"
#include "cli/base/allocate.h"
#include "cli/base/options.h"
#include "cli/base/output_file.h"
#include "cli/commands/commands.h"
#include "cli/input/input.h"
#include "cli/input/protect.h"
#include "common/trace/trace_writer.h"

#include <errno.h>

static const struct command_option options[] = {
    {"output", 'o', "FILE", "the trace to write; - is standard output", option_set_text, 0},
    {0},
};

static void add_trace(void *merged, struct profile *profile, const struct input_origin *origin)
{
    (void)origin;
    profile_copy(merged, profile, NULL);
}

static int run_merge(int argc, char **argv)
{
    const char *output = NULL;
    struct option_group groups[] = {{options, &output, NULL}, {0}};
    struct operands traces = options_parse(&merge_command, groups, argc, argv);
    if (!output)
        usage_error(&merge_command, "-o FILE is missing");
    if (!traces.count)
        usage_error(&merge_command, "no TRACE was given");

    protect_traces(output, true);

    struct profile merged = {0};
    struct input_request request = {
        .paths = traces.values, .path_count = traces.count, .with_events = true};
    input_visit(&request, add_trace, &merged);

    FILE *stream = output_file_open(output);
    if (trace_write_merged(&merged, output_file_write, stream) == ENOMEM)
        out_of_memory();
    output_file_commit(stream);
    profile_free(&merged);
    return STATUS_OK;
}

const struct command merge_command = {
    .name = "merge",
    .synopsis = "-o FILE TRACE...",
    .summary = "one timeline from many processes",
    .description =
        "Writes one Chrome trace that holds every process of the given traces, aligned by\n"
        "the wall clock. Processes with equal pids stay apart. A report of the merged\n"
        "trace has the same figures as one of the traces that went into it.",
    .run = run_merge,
};
