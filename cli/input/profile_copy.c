#include "cli/input/profile_copy.h"

#include "cli/base/allocate.h"

#include <stdlib.h>
#include <string.h>

#define LEFT_OUT UINT32_MAX

struct copy {
    struct profile *to;
    const struct profile *from;
    struct profile_map map;
};

struct profile_map profile_map_names(struct profile *to, const struct profile *from)
{
    struct profile_map map = {
        .strings = allocate(profile_string_count(from), sizeof(uint32_t)),
        .sites = allocate(from->site_count, sizeof(uint32_t)),
        .processes = allocate(from->process_count, sizeof(uint32_t)),
        .threads = allocate(from->thread_count, sizeof(uint32_t)),
        .nodes = allocate(from->node_count, sizeof(uint32_t)),
    };

    for (profile_string string = 0; string < profile_string_count(from); string++) {
        const char *text = profile_text(from, string);
        map.strings[string] = profile_intern(to, text, strlen(text));
    }
    for (size_t index = 0; index < from->site_count; index++) {
        struct profile_site site = from->sites[index];
        site.name = map.strings[site.name];
        site.symbol = map.strings[site.symbol];
        site.file = map.strings[site.file];
        site.category = map.strings[site.category];
        map.sites[index] = profile_add_site(to, &site);
    }
    if (to->failed)
        out_of_memory();
    return map;
}

void profile_map_free(struct profile_map *map)
{
    free(map->strings);
    free(map->sites);
    free(map->processes);
    free(map->threads);
    free(map->nodes);
}

static void copy_processes(struct copy *copy, const bool *wanted)
{
    for (size_t index = 0; index < copy->from->process_count; index++) {
        struct profile_process process = copy->from->processes[index];
        process.name = copy->map.strings[process.name];
        process.host = copy->map.strings[process.host];
        copy->map.processes[index] =
            !wanted || wanted[index] ? profile_add_process(copy->to, &process) : LEFT_OUT;
    }
}

static void copy_threads(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->thread_count; index++) {
        struct profile_thread thread = copy->from->threads[index];
        thread.process = copy->map.processes[thread.process];
        thread.name = copy->map.strings[thread.name];
        copy->map.threads[index] =
            thread.process != LEFT_OUT ? profile_add_thread(copy->to, &thread) : LEFT_OUT;
    }
}

static void copy_nodes(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->node_count; index++) {
        struct profile_node node = copy->from->nodes[index];
        if ((node.thread = copy->map.threads[node.thread]) == LEFT_OUT)
            continue;
        if (node.parent != PROFILE_NO_PARENT)
            node.parent = copy->map.nodes[node.parent];
        node.site = copy->map.sites[node.site];
        node.category = copy->map.strings[node.category];
        node.caller = copy->map.strings[node.caller];
        node.detail = copy->map.strings[node.detail];
        copy->map.nodes[index] = profile_add_node(copy->to, &node);
    }
}

static void copy_spans(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->span_count; index++) {
        struct profile_span span = copy->from->spans[index];
        if ((span.process = copy->map.processes[span.process]) == LEFT_OUT)
            continue;
        span.site = copy->map.sites[span.site];
        profile_add_span(copy->to, &span);
    }
}

static void copy_events(struct copy *copy)
{
    for (size_t index = 0; index < copy->from->event_count; index++) {
        struct profile_event event = copy->from->events[index];
        if ((event.process = copy->map.processes[event.process]) == LEFT_OUT)
            continue;
        event.site = copy->map.sites[event.site];
        event.category = copy->map.strings[event.category];
        event.detail = copy->map.strings[event.detail];
        profile_add_event(copy->to, &event);
    }
}

void profile_copy(struct profile *to, const struct profile *from, const bool *wanted)
{
    struct copy copy = {to, from, profile_map_names(to, from)};

    copy_processes(&copy, wanted);
    copy_threads(&copy);
    copy_nodes(&copy);
    copy_spans(&copy);
    copy_events(&copy);
    if (to->failed)
        out_of_memory();
    profile_map_free(&copy.map);
}
