#include "runtime/entry/api.h"

#include "runtime/base/clock.h"
#include "runtime/base/image.h"
#include "runtime/base/text.h"
#include "runtime/entry/trace_file.h"
#include "runtime/profiler/instants.h"
#include "runtime/profiler/latency.h"
#include "runtime/profiler/origin.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/timeline.h"
#include "runtime/profiler/tree.h"
#include "runtime/recording/names.h"
#include "runtime/sampling/sampling.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static struct site_text describe(enum profile_site_kind kind, const char *category,
                                 const char *name, const char *file, int line)
{
    return (struct site_text){
        .kind = kind,
        .line = (uint32_t)line,
        .name = name && *name ? name : "(unnamed)",
        .symbol = "",
        .file = file,
        .category = category ? category : "",
    };
}

static uint32_t literal_site(const char *category, const char *name, const char *file, int line)
{
    struct site_text text = describe(PROFILE_SITE_BLOCK, category, name, file, line);
    struct hold hold;

    if (!lock_enter(&hold))
        return 0;
    uint32_t site = names_add_site(&text);
    lock_leave(&hold);
    return site;
}

static uint32_t dynamic_site(const char *category, const char *name, const char *file, int line)
{
    struct site_text text = describe(PROFILE_SITE_BLOCK, category, name, file, line);
    return names_dynamic_site(&text);
}

static int wants_detail(void)
{
    struct profiler *profiler = clock_is_paused() ? NULL : threads_profiler();
    return profiler != NULL;
}

__attribute__((format(printf, 1, 0))) static void detail(const char *format, va_list arguments)
{
    char text[NAMES_MAX_TEXT + 2]; /* a byte more than is kept, so that a cut shows */
    int error = errno;
    int length = vsnprintf(text, sizeof text, format, arguments);

    errno = error;

    struct profiler *profiler = threads_profiler();
    if (profiler && length > 0 && profiler_top(profiler)->below &&
        !scope_set_detail(profiler, names_detail(text)))
        slow_calls_hold_detail(profiler, text);
}

static void thread_name(const char *name)
{
    struct profiler *profiler = threads_profiler();

    if (!profiler)
        return;
    profiler->named = name && *name;
    if (profiler->named)
        text_fill(profiler->thread->name, sizeof profiler->thread->name, name);
}

static ttrace_span span_begin(const char *name)
{
    struct site_text text = describe(PROFILE_SITE_SPAN, NULL, name, "", 0);
    uint64_t counted = !clock_is_paused();
    uint32_t site = names_dynamic_site(&text);

    return (ttrace_span){{clock_now(), counted << 32 | site}};
}

static void span_end(ttrace_span span)
{
    uint64_t start = span.opaque[0], now = clock_now(), calls = span.opaque[1] >> 32 & 1;
    uint32_t site = (uint32_t)span.opaque[1];
    struct profiler *profiler = names_is_site(site) ? threads_profiler() : NULL;
    if (!profiler)
        return;

    bool is_call = calls && start >= image.start;
    start = larger_of(start, image.start); /* the time before a fork is the parent's */

    uint64_t ticks = now > start ? now - start : 0;
    recording_ref ref = tree_child(profiler, profiler->root, RECORDING_SPAN, site, 0, TREE_SITE);
    if (!ref) {
        profiler_count_loss(profiler, PROFILE_LOST_SCOPES);
        return;
    }
    struct recording_node *node = records_at(ref);
    profiler_add(&node->calls, calls);
    profiler_add(&node->ticks, ticks);
    profiler->thread->last = scope_time(profiler);
    if (is_call)
        latency_add(profiler, (struct view){profiler->base, profiler->word, profiler->thread}, node,
                    &(struct ended_call){start, ticks, NULL});

    struct recording_event event = timeline_event(profiler, node, start, ticks);
    event.kind = is_call ? RECORDING_EVENT_CALL : RECORDING_EVENT_PART;
    timeline_add(profiler, &event);
}

/* It holds the time, and the thread's id above origin.h's number. */
static ttrace_origin here(void)
{
    struct profiler *profiler = threads_profiler();

    if (!profiler)
        return (ttrace_origin){{0, 0}};
    scope_end_team_wait(profiler);
    return (ttrace_origin){{clock_now(), (uint64_t)profiler->tid << 32 | origin_here(profiler)}};
}

static uint32_t task_site(uint32_t site, ttrace_origin origin)
{
    uint32_t task = origin_task_site((uint32_t)origin.opaque[1], site);
    uint32_t giver = (uint32_t)(origin.opaque[1] >> 32);
    struct profiler *profiler = task != site ? threads_profiler() : NULL;

    if (!profiler)
        return site;
    scope_end_team_wait(profiler);
    /* What was handed over before a fork has no giver in this process. */
    scope_expect_task(profiler, origin.opaque[0] >= image.start ? giver : 0, origin.opaque[0]);
    return task;
}

static void counter(const char *name, double value)
{
    struct site_text text = describe(PROFILE_SITE_COUNTER, NULL, name, "", 0);
    struct profiler *profiler = clock_is_paused() ? NULL : threads_profiler();
    uint32_t site = profiler ? names_dynamic_site(&text) : 0;

    if (site)
        instants_add_counter(profiler, site, value);
}

static void mark(const char *text)
{
    struct profiler *profiler = clock_is_paused() ? NULL : threads_profiler();

    if (profiler)
        instants_add_mark(profiler, text && *text ? text : "(unnamed)");
}

static void pause_all(void)
{
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    if (!clock_is_paused()) {
        sampling_before_pause();
        clock_pause();
    }
    lock_leave(&hold);
}

static void resume_all(void)
{
    struct recording_gap gap;
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    if (clock_is_paused())
        records_open();
    if (clock_resume(&gap)) {
        timeline_add_pause(gap);
        sampling_after_resume();
    }
    lock_leave(&hold);
}

static int write_trace(const char *path)
{
    int error = path && *path ? trace_file_write(path) : ENOENT;

    if (error)
        errno = error;
    return error ? -1 : 0;
}

const struct ttrace_api api = {
    .size = sizeof api,
    .site = literal_site,
    .dynamic_site = dynamic_site,
    .wants_detail = wants_detail,
    .detail = detail,
    .thread_name = thread_name,
    .span_begin = span_begin,
    .span_end = span_end,
    .pause = pause_all,
    .resume = resume_all,
    .write = write_trace,
    .here = here,
    .task_site = task_site,
    .counter = counter,
    .mark = mark,
};
