#include "cli/input/perf/perf_profile.h"

#include "cli/base/allocate.h"
#include "cli/input/perf/named_frames.h"
#include "cli/input/perf/perf_notes.h"
#include "common/base/affix.h"

#include <stdlib.h>
#include <string.h>

/* About 10 MB of a trace. */
enum { MOST_STRETCHES = 200000 };

struct child {
    struct child_key {
        uint32_t thread, parent, site;
    } key;
};

struct conversion {
    struct samples *samples;
    struct profile *profile;
    struct named_frames frames;
    double ns_per_weight;
    uint32_t *process_of, *thread_of; /* the profile's index for each of the samples' */
    struct record_set children;       /* in the order of the profile's nodes */
};

/* ---- Processes and threads ---- */

/* The kernel keeps only the start of a name. */
static const char *process_name(const struct samples *samples,
                                const struct sampled_process *process)
{
    const char *program = process->program == SAMPLES_NONE
                              ? ""
                              : binary_name(&samples->binaries.items[process->program]);
    bool is_cut = strlen(process->name) == sizeof process->name - 1 || !*process->name;

    return is_cut && starts_with(program, process->name) ? program : process->name;
}

static uint32_t add_process(struct conversion *conversion, uint32_t index, bool is_complete)
{
    const struct samples *samples = conversion->samples;
    const struct sampled_process *process = &samples->processes[index];
    uint64_t end_ns = process->live_threads ? samples->latest_ns : process->end_ns;
    uint64_t origin[] = {process->start_ns, process->end_ns, process->pid};
    struct profile_process row = {
        .id = (uint64_t)hash_bytes(origin, sizeof origin) << 32 | (index + 1),
        .name = profile_intern_text(conversion->profile, process_name(samples, process)),
        .host = profile_intern_text(conversion->profile, samples->host),
        .pid = process->pid,
        .rank = -1,
        .start_unix_ns = (process->start_ns + samples->clock_to_unix_ns) & INT64_MAX,
        .duration_ns = subtract_known(end_ns, process->start_ns),
        .source = PROFILE_FROM_PERF,
        .complete = is_complete,
    };

    return profile_add_process(conversion->profile, &row);
}

static uint32_t add_thread(struct conversion *conversion, const struct sampled_thread *thread)
{
    uint64_t origin_ns = conversion->samples->processes[thread->process].start_ns;
    uint32_t process = conversion->process_of[thread->process];
    struct profile_thread row = {
        .process = process,
        .tid = thread->tid,
        .name =
            profile_intern_text(conversion->profile, thread->tid ? thread->name : "(any thread)"),
        .count = thread->tid != 0,
        .start_ns = subtract_known(thread->start_ns, origin_ns),
        .end_ns = thread->has_ended ? subtract_known(thread->end_ns, origin_ns)
                                    : conversion->profile->processes[process].duration_ns,
    };

    return profile_add_thread(conversion->profile, &row);
}

/* Of a process that had one thread, all time is that thread's. */
static uint32_t *find_owners(const struct samples *samples)
{
    uint32_t *owners = allocate(samples->thread_count, sizeof *owners);
    uint32_t *counts = allocate(samples->process_count, sizeof *counts);

    for (uint32_t index = 0; index < samples->thread_count; index++)
        owners[index] = index;
    for (uint32_t index = 0; index < samples->thread_count; index++) {
        const struct sampled_thread *thread = &samples->threads[index];
        uint32_t any = samples->processes[thread->process].any_thread;

        if (any != SAMPLES_NONE && any != index)
            owners[any] = counts[thread->process]++ ? any : index;
    }
    free(counts);
    return owners;
}

static uint32_t *allocate_nones(size_t count)
{
    return memset(allocate(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

/* Those with no time are left out, but a profile needs one process. */
static void add_threads(struct conversion *conversion, bool is_complete)
{
    const struct samples *samples = conversion->samples;
    uint32_t *owners = find_owners(samples);

    for (uint32_t node = 0; node < samples->nodes.count; node++) {
        uint32_t index = samples_node(samples, node)->key.thread, owner = owners[index];
        uint32_t process = samples->threads[owner].process;

        if (conversion->process_of[process] == SAMPLES_NONE)
            conversion->process_of[process] = add_process(conversion, process, is_complete);
        if (conversion->thread_of[owner] == SAMPLES_NONE)
            conversion->thread_of[owner] = add_thread(conversion, &samples->threads[owner]);
        conversion->thread_of[index] = conversion->thread_of[owner];
    }
    if (!conversion->profile->process_count)
        add_process(conversion, 0, is_complete);
    free(owners);
}

/* ---- Nodes ---- */

static uint32_t enter(struct conversion *conversion, uint32_t thread, uint32_t parent,
                      uint32_t site)
{
    struct profile *profile = conversion->profile;

    if (profile->failed)
        out_of_memory();
    if (parent != PROFILE_NO_PARENT && profile->nodes[parent].site == site)
        return parent;

    const struct child *child =
        allocated(record_set_get(&conversion->children, &(struct child_key){thread, parent, site}));
    size_t index = child - (const struct child *)conversion->children.records;
    if (index < profile->node_count)
        return index;

    struct profile_node node = {.figures = {.calls = PROFILE_UNKNOWN, .estimated = true},
                                .parent = parent,
                                .thread = thread,
                                .site = site,
                                .kind = PROFILE_SCOPE};
    profile_string category = profile->sites[site].category;

    if (parent != PROFILE_NO_PARENT) {
        node.category = profile->nodes[parent].category;
        node.caller = profile->nodes[parent].caller;
    }
    if (category && category != node.category) {
        node.caller = node.category;
        node.category = category;
    }
    return profile_add_node(profile, &node);
}

static uint32_t enter_root(struct conversion *conversion, uint32_t thread, enum stack_root root)
{
    static const char *const names[] = {[ROOT_CUT] = PROFILE_CUT_STACK,
                                        [ROOT_KERNEL] = PROFILE_KERNEL,
                                        [ROOT_UNSAMPLED] = PROFILE_UNSAMPLED};

    if (root == ROOT_THREAD)
        return PROFILE_NO_PARENT;

    struct profile_site site = {.name = profile_intern_text(conversion->profile, names[root]),
                                .kind = PROFILE_SITE_SAMPLED};
    site.category = root == ROOT_CUT ? 0 : site.name;
    return enter(conversion, thread, PROFILE_NO_PARENT,
                 profile_add_site(conversion->profile, &site));
}

static uint32_t enter_frame(struct conversion *conversion, const struct stack_node_key *key,
                            uint32_t parent)
{
    const struct stack_node_key *above = &samples_node(conversion->samples, key->parent)->key;
    bool has_caller = parent != PROFILE_NO_PARENT && above->parent != SAMPLES_NONE;
    struct frame_sites frame;

    named_frames_get(&conversion->frames, has_caller ? &above->place : NULL, key->place, &frame);
    for (size_t at = 0; at < frame.count; at++)
        parent = enter(conversion, conversion->thread_of[key->thread], parent, frame.sites[at]);
    return parent;
}

/* The profile's node for each of the samples'. A frame of the start-up has none. */
static uint32_t *add_nodes(struct conversion *conversion)
{
    const struct samples *samples = conversion->samples;
    uint32_t *node_of = allocate_nones(samples->nodes.count);

    for (uint32_t index = 0; index < samples->nodes.count; index++) {
        const struct stack_node_key *key = &samples_node(samples, index)->key;

        if (key->parent == SAMPLES_NONE)
            node_of[index] =
                enter_root(conversion, conversion->thread_of[key->thread], key->place.address);
        else if (node_of[key->parent] != PROFILE_NO_PARENT ||
                 !named_frames_is_start_up(&conversion->frames, key->place))
            node_of[index] = enter_frame(conversion, key, node_of[key->parent]);
    }
    return node_of;
}

/* Where a binary has all its symbols, code that has none is a linker's stub, and needs no source.
 */
static bool lacks_source(struct code_sites *code, struct code_place place)
{
    struct place_sites sites = code_sites_at(code, place.binary, place.address);

    return !sites.has_source &&
           (sites.symbol || !code_sites_symbols(code, place.binary)->has_locals);
}

/* For each binary, as perf_notes_print() wants it. */
static uint64_t *count_sourceless(struct conversion *conversion, const uint32_t *node_of)
{
    const struct samples *samples = conversion->samples;
    uint64_t *counts = allocate(samples->binaries.count, sizeof *counts);
    uint32_t *blamed = allocate_nones(samples->nodes.count);

    for (uint32_t index = 0; index < samples->nodes.count; index++) {
        const struct stack_node_key *key = &samples_node(samples, index)->key;
        struct code_place place = key->place;

        if (key->parent == SAMPLES_NONE || node_of[index] == PROFILE_NO_PARENT)
            continue;
        if (samples->binaries.items[place.binary].is_system ||
            node_of[index] == node_of[key->parent])
            blamed[index] = blamed[key->parent];
        else if (lacks_source(conversion->frames.code, place))
            blamed[index] = place.binary;
    }
    for (size_t index = 0; index < samples->stretches.count; index++) {
        const struct sampled_stretch *stretch = &samples->stretches.items[index];

        if (blamed[stretch->node] != SAMPLES_NONE)
            counts[blamed[stretch->node]] += stretch->samples;
    }
    free(blamed);
    return counts;
}

/* ---- Time ---- */

static void move_stretches(struct conversion *conversion, const uint32_t *node_of)
{
    struct samples *samples = conversion->samples;

    for (size_t index = 0; index < samples->stretches.count; index++) {
        uint32_t *node = &samples->stretches.items[index].node;

        *node =
            node_of[*node] != PROFILE_NO_PARENT
                ? node_of[*node]
                : enter_frame(conversion, &samples_node(samples, *node)->key, PROFILE_NO_PARENT);
    }
    stretch_list_shorten(&samples->stretches, MOST_STRETCHES);
    if (conversion->profile->failed)
        out_of_memory();
}

/* The count of a node's samples is taken to be a Poisson variable. */
static struct figures figures_of(uint64_t ns, uint32_t samples)
{
    double us = (double)ns / 1000;
    uint64_t variance = samples ? (uint64_t)(us * us / samples) : 0;

    return (struct figures){.self_ns = ns,
                            .cpu_ns = ns,
                            .unsampled_ns = samples ? 0 : ns,
                            .variance = {[TIME_WALL] = variance, [TIME_CPU] = variance}};
}

static void add_stretch(struct conversion *conversion, const struct sampled_stretch *stretch)
{
    struct profile *profile = conversion->profile;
    struct profile_node *node = &profile->nodes[stretch->node];
    struct profile_thread *thread = &profile->threads[node->thread];
    const struct profile_process *process = &profile->processes[thread->process];
    uint64_t origin_ns = process->start_unix_ns - conversion->samples->clock_to_unix_ns;
    uint64_t ns = (uint64_t)((double)stretch->weight * conversion->ns_per_weight);
    struct figures figures = figures_of(ns, stretch->samples);
    struct profile_stretch row = {
        .start_ns = smaller_of(subtract_known(stretch->start_ns, origin_ns), process->duration_ns),
        .end_ns = smaller_of(subtract_known(stretch->end_ns, origin_ns), process->duration_ns),
        .self_ns = ns,
        .cpu_ns = ns,
        .samples = stretch->samples,
        .node = stretch->node,
    };

    figures_add(&node->figures, &figures);
    thread->lifetime_ns = thread->cpu_ns += ns;
    profile_add_stretch(profile, &row);
}

/* Cycles become time by the rate at which perf sampled them. */
static double ns_per_weight(const struct samples *samples)
{
    if (samples->event->type == PERF_TYPE_SOFTWARE || !samples->weight)
        return 1;
    return (double)samples->count * (double)samples_period_ns(samples) / (double)samples->weight;
}

void perf_profile(struct samples *samples, bool is_complete, struct profile *profile)
{
    for (size_t index = 0; index < samples->binaries.count; index++)
        binary_check_again(&samples->binaries.items[index]);

    struct conversion conversion = {samples,
                                    profile,
                                    named_frames_create(&samples->binaries, profile),
                                    ns_per_weight(samples),
                                    allocate_nones(samples->process_count),
                                    allocate_nones(samples->thread_count),
                                    RECORD_SET(struct child)};
    add_threads(&conversion, is_complete);

    uint32_t *node_of = add_nodes(&conversion);
    uint64_t *sourceless = count_sourceless(&conversion, node_of);
    move_stretches(&conversion, node_of);
    for (size_t index = 0; index < samples->stretches.count; index++)
        add_stretch(&conversion, &samples->stretches.items[index]);
    profile->processes[0].lost[PROFILE_LOST_SAMPLES] = samples->lost_count;
    perf_notes_print(samples, sourceless);

    free(sourceless);
    free(node_of);
    free(conversion.process_of);
    free(conversion.thread_of);
    record_set_free(&conversion.children);
    named_frames_free(&conversion.frames);
}
