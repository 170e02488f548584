/* ttrace top: the breakdown of a running process, live. */
#include "cli/base/message.h"
#include "cli/commands/commands.h"
#include "cli/input/own/process_recording.h"
#include "cli/output/terminal.h"
#include "cli/top/screen.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#define SHORTEST_INTERVAL_S 0.1
#define LONGEST_INTERVAL_S 3600.0

struct top_job {
    enum view_by by;
    struct watch watch;
};

static void set_interval(void *field, const char *value)
{
    char *end;
    double seconds = strtod(value, &end);

    if (*end || !(seconds >= SHORTEST_INTERVAL_S && seconds <= LONGEST_INTERVAL_S))
        message_exit("--interval takes seconds, from %g to %g, not '%s'", SHORTEST_INTERVAL_S,
                     LONGEST_INTERVAL_S, value);
    *(uint64_t *)field = (uint64_t)(seconds * 1e9);
}

static const struct command_option options[] = {
    {"by", 0, "VIEW", VIEW_BY_HELP, view_set_by, offsetof(struct top_job, by)},
    {"interval", 0, "SECONDS", "the time between readings (default: 1)", set_interval,
     offsetof(struct top_job, watch.interval_ns)},
    {0},
};

static void print_tables(struct watch *watch, enum watch_span span, enum view_by by)
{
    for (;;) {
        poll(NULL, 0, watch_wait_ms(watch));
        if (!watch_advance(watch))
            break;

        struct breakdown breakdown = watch_breakdown(watch, span, by);
        terminal_say(STYLE_BOLD, "%s, %s", watch_subject(watch), watch_span_name(watch, span));
        breakdown_print(&breakdown, watch->narrowing.time, FORMAT_TABLE);
        breakdown_free(&breakdown);
        putchar('\n');
        if (fflush(stdout) != 0)
            return;
    }
    if (!watch->target.fault)
        puts(watch_end_sentence(watch));
}

/* With nothing left to watch, what the process left behind is the best there is. */
static void print_whole_run(struct watch *watch, enum view_by by)
{
    struct breakdown breakdown = {.view.by = by};

    narrowing_set_view(&watch->narrowing, by);
    narrowing_visit(&watch->narrowing, (struct operands){&watch->target.operand, 1}, breakdown_add,
                    &breakdown);
    narrowing_check(&watch->narrowing);
    breakdown_print(&breakdown, watch->narrowing.time, FORMAT_TABLE);
    if (!breakdown.summary.running_count)
        printf("\nThe %s ended, so this is the whole run.\n",
               breakdown.summary.process_count == 1 ? "process has" : "processes have");
    breakdown_free(&breakdown);
}

static int run_top(int argc, char **argv)
{
    struct top_job job = {.watch.interval_ns = 1000000000};
    struct watch *watch = &job.watch;
    const struct option_group groups[] = {
        {options, &job, NULL}, narrowing_options(&watch->narrowing), {0}};
    struct operands operands = options_parse(&top_command, groups, argc, argv);
    bool is_whole = watch->narrowing.since || window_is_set(&watch->narrowing.window) ||
                    job.by == VIEW_INTERVAL;
    enum watch_span span = is_whole ? WATCH_WHOLE : WATCH_INTERVAL;

    if (operands.count != 1)
        usage_error(&top_command, "top needs one PID or TRACE");
    watch->target = target_of(operands.values[0]);

    bool running = watch_start(watch, job.by);
    if (running && !screen_run(watch, span, job.by))
        print_tables(watch, span, job.by);
    if (watch->target.fault)
        message_exit("%s", watch->target.fault);
    if (!running && watch->target.pid)
        process_recording_refuse(watch->target.pid);
    if (!running)
        print_whole_run(watch, job.by);
    watch_free(watch);
    return STATUS_OK;
}

const struct command top_command = {
    .name = "top",
    .synopsis = "[OPTION...] PID|TRACE",
    .summary = "show where a running process spends its time, live",
    .description = "Shows the self time of the last second. It reads the process's recording, and\n"
                   "neither stops nor signals it. TRACE is the name that the trace will have, its\n"
                   "recording, or a folder, whose running processes are added up. Without a\n"
                   "terminal, it prints one table for each interval until the process ends.\n\n"
                   "Keys: c category, f function, i file, t thread, p process, d detail, a wait,\n"
                   "v interval, Tab the next of those; m wall time, CPU time or waiting; w the\n"
                   "whole run or the last second; q quit.",
    .run = run_top,
};
