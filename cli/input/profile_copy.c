#include "cli/input/profile_copy.h"

#include "cli/base/allocate.h"

#include <stdlib.h>
#include <string.h>

#define LEFT_OUT UINT32_MAX

/* Each array has the index in `to` of what `from` has at that index. */
struct copy {
    struct profile *to;
    const struct profile *from;
    uint32_t *strings, *sites, *processes, *threads, *nodes;
};

void profile_copy_names(struct profile *to, const struct profile *from, profile_string *strings,
                        uint32_t *sites)
{
    for (profile_string string = 0; string < profile_string_count(from); string++) {
        const char *text = profile_text(from, string);
        strings[string] = profile_intern(to, text, strlen(text));
    }
    for (size_t index = 0; index < from->site_count; index++) {
        struct profile_site site = from->sites[index];
        site.name = strings[site.name];
        site.symbol = strings[site.symbol];
        site.file = strings[site.file];
        site.category = strings[site.category];
        sites[index] = profile_add_site(to, &site);
    }
    if (to->failed)
        out_of_memory();
}

static void copy_processes(struct copy *copy, const bool *wanted)
{
    for (size_t index = 0; index < copy->from->process_count; index++) {
        struct profile_process process = copy->from->processes[index];
        process.name = copy->strings[process.name];
        process.host = copy->strings[process.host];
        copy->processes[index] =
            !wanted || wanted[index] ? profile_add_process(copy->to, &process) : LEFT_OUT;
    }
}

static void copy_threads(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->thread_count; index++) {
        struct profile_thread thread = copy->from->threads[index];
        thread.process = copy->processes[thread.process];
        thread.name = copy->strings[thread.name];
        copy->threads[index] =
            thread.process != LEFT_OUT ? profile_add_thread(copy->to, &thread) : LEFT_OUT;
    }
}

static void copy_nodes(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->node_count; index++) {
        struct profile_node node = copy->from->nodes[index];
        if ((node.thread = copy->threads[node.thread]) == LEFT_OUT)
            continue;
        if (node.parent != PROFILE_NO_PARENT)
            node.parent = copy->nodes[node.parent];
        node.site = copy->sites[node.site];
        node.category = copy->strings[node.category];
        node.caller = copy->strings[node.caller];
        node.detail = copy->strings[node.detail];
        copy->nodes[index] = profile_add_node(copy->to, &node);
    }
}

static void copy_spans(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->span_count; index++) {
        struct profile_span span = copy->from->spans[index];
        if ((span.process = copy->processes[span.process]) == LEFT_OUT)
            continue;
        span.site = copy->sites[span.site];
        profile_add_span(copy->to, &span);
    }
}

static void copy_events(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->event_count; index++) {
        struct profile_event event = copy->from->events[index];
        if ((event.process = copy->processes[event.process]) == LEFT_OUT)
            continue;
        event.site = copy->sites[event.site];
        event.category = copy->strings[event.category];
        event.detail = copy->strings[event.detail];
        profile_add_event(copy->to, &event);
    }
}

void profile_copy(struct profile *to, const struct profile *from, const bool *wanted)
{
    struct copy copy = {
        .to = to,
        .from = from,
        .strings = allocate(profile_string_count(from), sizeof(uint32_t)),
        .sites = allocate(from->site_count, sizeof(uint32_t)),
        .processes = allocate(from->process_count, sizeof(uint32_t)),
        .threads = allocate(from->thread_count, sizeof(uint32_t)),
        .nodes = allocate(from->node_count, sizeof(uint32_t)),
    };
    profile_copy_names(to, from, copy.strings, copy.sites);
    copy_processes(&copy, wanted);
    copy_threads(&copy);
    copy_nodes(&copy);
    copy_spans(&copy);
    copy_events(&copy);
    if (to->failed)
        out_of_memory();

    free(copy.strings);
    free(copy.sites);
    free(copy.processes);
    free(copy.threads);
    free(copy.nodes);
}
