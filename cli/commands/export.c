/* ttrace export: the time of some traces, for a browser or for another tool. */
#include "cli/analysis/narrowing.h"
#include "cli/base/output_file.h"
#include "cli/commands/commands.h"
#include "cli/export/folded.h"
#include "cli/export/html.h"
#include "cli/export/pprof.h"
#include "cli/input/protect.h"
#include "cli/output/warnings.h"

enum export_format { EXPORT_HTML, EXPORT_PPROF, EXPORT_FOLDED, EXPORT_FORMATS };

struct export_job {
    enum export_format format; /* EXPORT_FORMATS until one is chosen */
    const char *output;
    enum view_by by; /* VIEW_WAIT, or none */
    struct narrowing narrowing;
    struct breakdown functions;
    struct call_paths paths;
    struct page_figures page; /* for HTML, in place of `paths` */
};

static void set_format(void *field, const char *value)
{
    static const char *const names[EXPORT_FORMATS] = {"html", "pprof", "folded"};

    *(enum export_format *)field = option_choose("--to", value, names, EXPORT_FORMATS);
}

static void set_by(void *field, const char *value)
{
    *(enum view_by *)field = view_choose(value, VIEW_BIT(VIEW_WAIT));
}

static const struct command_option export_options[] = {
    {"to", 0, "FORMAT", "html, pprof or folded", set_format, offsetof(struct export_job, format)},
    {"by", 0, "wait", "export the waiting, with what was waited in as the\ninnermost frame", set_by,
     offsetof(struct export_job, by)},
    {"output", 'o', "FILE", "the file to write, or - for standard output", option_set_text,
     offsetof(struct export_job, output)},
    {0},
};

static void add_tree(void *context, const struct tree *tree)
{
    struct export_job *job = context;

    breakdown_add(&job->functions, tree);
    if (job->format == EXPORT_HTML)
        page_figures_add(&job->page, tree);
    else
        call_paths_add(&job->paths, tree);
}

static void write_output(struct export_job *job, enum time_kind time, FILE *stream)
{
    if (job->format == EXPORT_HTML)
        html_write(stream, &job->page, &job->functions, &job->narrowing, time);
    else if (job->format == EXPORT_PPROF)
        pprof_write(stream, &job->paths, &job->functions.summary, time);
    else
        folded_write(stream, &job->paths, time);
}

static int run_export(int argc, char **argv)
{
    struct export_job job = {.format = EXPORT_FORMATS, .page = page_figures_empty()};
    const struct option_group groups[] = {
        {export_options, &job, NULL}, narrowing_options(&job.narrowing), {0}};
    struct operands traces = options_parse(&export_command, groups, argc, argv);

    if (job.format == EXPORT_FORMATS)
        usage_error(&export_command, "choose a format with --to html, pprof or folded");
    if (!job.output)
        usage_error(&export_command, "name the file to write with -o FILE");
    if (!traces.count)
        usage_error(&export_command, "name at least one TRACE");
    protect_traces(job.output, false);
    narrowing_set_view(&job.narrowing, job.by);
    job.narrowing.with_time_map = job.format == EXPORT_HTML;
    job.paths.with_waits = job.by == VIEW_WAIT;

    narrowing_visit(&job.narrowing, traces, add_tree, &job);
    narrowing_check(&job.narrowing);

    enum time_kind time =
        time_to_show(job.narrowing.time, &job.functions.summary, job.format == EXPORT_HTML);
    time_require(time, &job.functions.summary);

    FILE *stream = output_file_open(job.output);
    write_output(&job, time, stream);
    output_file_commit(stream);
    warnings_print(&job.functions.summary, time);

    breakdown_free(&job.functions);
    page_figures_free(&job.page);
    call_paths_free(&job.paths);
    narrowing_free(&job.narrowing);
    return STATUS_OK;
}

const struct command export_command = {
    .name = "export",
    .synopsis = "--to html|pprof|folded -o FILE [OPTION...] TRACE...",
    .summary = "write a report for a browser, or a profile for another tool",
    .description = "Writes the self time of the traces in one of three formats:\n"
                   "  html    a report in one file, which needs no network or server\n"
                   "  pprof   a gzipped profile for pprof\n"
                   "  folded  one line for each stack, for flame graph tools and speedscope",
    .run = run_export,
};
