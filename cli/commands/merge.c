/* ttrace merge: one trace of many processes. */
#include "cli/base/allocate.h"
#include "cli/base/options.h"
#include "cli/base/output_file.h"
#include "cli/input/input.h"
#include "cli/input/profile_copy.h"
#include "cli/input/protect.h"
#include "common/trace_format.h"
#include "common/trace_writer.h"

#include <errno.h>
#include <sys/param.h>

static const struct command_option options[] = {
    {"output", 'o', "FILE", "the trace to write; - is standard output", option_set_text, 0},
    {0},
};

static void add_trace(void *merged, struct profile *profile, const struct input_origin *origin)
{
    (void)origin;
    profile_copy(merged, profile, NULL);
}

struct sink {
    FILE *stream;
    size_t replaced; /* how many of the next bytes TRACE_MERGED_START stands for */
};

/* output_file_commit() reports a failure. */
static int write_bytes(void *context, const char *bytes, size_t length)
{
    struct sink *sink = context;
    size_t skipped = MIN(sink->replaced, length);

    sink->replaced -= skipped;
    fwrite(bytes + skipped, 1, length - skipped, sink->stream);
    return ferror(sink->stream) ? EIO : 0;
}

static void write_merged(struct profile *merged, const char *output)
{
    struct sink sink = {output_file_open(output), sizeof "{" - 1};

    fputs(TRACE_MERGED_START, sink.stream);
    if (trace_write(merged, write_bytes, &sink) == ENOMEM)
        out_of_memory();
    output_file_commit(sink.stream);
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
    write_merged(&merged, output);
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
