/* ttrace report: where did the time go? */
#include "cli/analysis/narrowing.h"
#include "cli/commands/commands.h"
#include "cli/output/breakdown.h"

struct settings {
    enum view_by by;
    enum format format;
};

static const struct command_option options[] = {
    {"by", 0, "VIEW", VIEW_BY_HELP, view_set_by, offsetof(struct settings, by)},
    {"format", 0, "FORMAT", FORMAT_HELP, format_set, offsetof(struct settings, format)},
    {0},
};

static int report(int argc, char **argv)
{
    struct settings settings = {0};
    struct narrowing narrowing = {0};
    struct option_group groups[] = {{options, &settings, NULL}, narrowing_options(&narrowing), {0}};
    struct operands traces = options_parse(&report_command, groups, argc, argv);
    struct breakdown breakdown = {.view.by = settings.by};

    if (!traces.count)
        usage_error(&report_command, "report needs a TRACE");
    narrowing_set_view(&narrowing, settings.by);
    narrowing_visit(&narrowing, traces, breakdown_add, &breakdown);
    narrowing_check(&narrowing);
    breakdown_print(&breakdown, narrowing.time, settings.format);
    breakdown_free(&breakdown);
    narrowing_free(&narrowing);
    return STATUS_OK;
}

const struct command report_command = {
    .name = "report",
    .synopsis = "[OPTION...] TRACE...",
    .summary = "show where the time went",
    .description =
        "Prints self time: the time during which a row's code was the innermost traced\n"
        "code on its thread. The rows add up to the traced time exactly. Several traces,\n"
        "or folders of them, are added up.",
    .run = report,
};
