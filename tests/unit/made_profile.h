/* Short ways to make up a profile. Each adds to the last process or thread. */
#ifndef TTRACE_MADE_PROFILE_H
#define TTRACE_MADE_PROFILE_H

#include "common/profile/profile.h"

#include <string.h>

#define TOP PROFILE_NO_PARENT

static inline profile_string made_text(struct profile *profile, const char *text)
{
    return profile_intern(profile, text, strlen(text));
}

static inline uint32_t made_site(struct profile *profile, const char *name,
                                 enum profile_site_kind kind)
{
    return profile_add_site(profile,
                            &(struct profile_site){.name = made_text(profile, name), .kind = kind});
}

static inline void made_thread(struct profile *profile, uint32_t tid, const char *name)
{
    struct profile_thread thread = {.process = (uint32_t)profile->process_count - 1,
                                    .tid = tid,
                                    .name = made_text(profile, name),
                                    .count = 1};
    profile_add_thread(profile, &thread);
}

/* With its main thread. */
static inline struct profile_process *made_process(struct profile *profile, uint64_t id,
                                                   uint32_t pid)
{
    struct profile_process process = {
        .id = id, .name = made_text(profile, "app"), .pid = pid, .rank = -1, .complete = true};
    uint32_t index = profile_add_process(profile, &process);

    made_thread(profile, pid, "main");
    return &profile->processes[index];
}

/* `name` is the detail of a DETAIL, and otherwise that of the site. */
static inline uint32_t made_node(struct profile *profile, enum profile_node_kind kind,
                                 uint32_t parent, const char *name, uint64_t self_ns,
                                 uint64_t calls)
{
    struct profile_node node = {.figures.self_ns = self_ns,
                                .figures.calls = calls,
                                .parent = parent,
                                .thread = (uint32_t)profile->thread_count - 1,
                                .kind = kind};
    if (kind == PROFILE_DETAIL) {
        node.site = profile->nodes[parent].site;
        node.detail = made_text(profile, name);
    } else {
        node.site = made_site(profile, name,
                              kind == PROFILE_SAMPLED ? PROFILE_SITE_SAMPLED : PROFILE_SITE_TIMED);
    }
    profile->threads[node.thread].lifetime_ns += self_ns;
    return profile_add_node(profile, &node);
}

static inline uint32_t made_scope(struct profile *profile, uint32_t parent, const char *name,
                                  uint64_t self_ns, uint64_t calls)
{
    return made_node(profile, PROFILE_SCOPE, parent, name, self_ns, calls);
}

static inline uint32_t made_sampled(struct profile *profile, uint32_t parent, const char *name,
                                    uint64_t self_ns)
{
    return made_node(profile, PROFILE_SAMPLED, parent, name, self_ns, PROFILE_UNKNOWN);
}

static inline struct profile_event *made_event(struct profile *profile, const char *name,
                                               uint64_t start_ns, uint64_t end_ns)
{
    const struct profile_thread *thread = &profile->threads[profile->thread_count - 1];
    struct profile_event event = {
        .start_ns = start_ns, .end_ns = end_ns, .process = thread->process, .tid = thread->tid};

    event.site = made_site(profile, name, PROFILE_SITE_TIMED);
    uint32_t index = profile_add_event(profile, &event);
    return &profile->events[index];
}

#endif
