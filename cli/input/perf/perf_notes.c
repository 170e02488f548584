#include "cli/input/perf/perf_notes.h"

#include "cli/base/message.h"
#include "common/base/affix.h"
#include "common/profile/profile.h"

#include <inttypes.h>
#include <string.h>

/* A script may run hundreds of programs, most of them for a sample or two. */
enum { MOST_BINARIES_NAMED = 5, FEWEST_SAMPLES = 3 };

enum { LARGEST_COPY_KB = 64 };

static double percent_of(uint64_t count, const struct samples *samples)
{
    return 100.0 * (double)count / (double)samples->count;
}

static bool matters(uint64_t count, const struct samples *samples)
{
    return count >= FEWEST_SAMPLES && percent_of(count, samples) >= 1;
}

static bool needs_note(const struct binary *binary, bool lacks_source)
{
    return binary->state == BINARY_CHANGED || binary->state == BINARY_UNREADABLE ||
           binary->is_copy || (binary->state == BINARY_OPEN && lacks_source);
}

static bool is_packaged(const char *path)
{
    return starts_with(path, "/usr/") && !starts_with(path, "/usr/local/") &&
           !starts_with(path, "/usr/src/");
}

static void note_binary(const struct binary *binary, double sourceless_percent)
{
    if (binary->state == BINARY_CHANGED)
        message_warn("%s has changed since it ran, so its functions have no names; run it again",
                     binary->path);
    else if (binary->state == BINARY_UNREADABLE)
        message_warn("%s cannot be read (%s), so its functions have no names", binary->path,
                     binary->error ? strerror(binary->error) : "no ELF file for this processor");
    else if (binary->is_copy)
        message_warn("%s has changed or gone since it ran; its names are from perf's copy in "
                     "~/.debug",
                     binary->path);
    else
        message_warn("%s has no debug information for %.0f%% of the time, so files and inlined "
                     "functions are missing; %s",
                     binary->path, sourceless_percent,
                     is_packaged(binary->path) ? "install its package of debug symbols"
                                               : "build it with -g, and do not strip it");
}

static void note_binaries(const struct samples *samples, const uint64_t *sourceless)
{
    size_t noted = 0;

    for (size_t index = 0; index < samples->binaries.count; index++) {
        const struct binary *binary = &samples->binaries.items[index];

        if (!binary->is_vdso && needs_note(binary, matters(sourceless[index], samples)) &&
            noted++ < MOST_BINARIES_NAMED)
            note_binary(binary, percent_of(sourceless[index], samples));
    }
    if (noted > MOST_BINARIES_NAMED)
        message_warn("%zu more binaries lack names or debug information",
                     noted - MOST_BINARIES_NAMED);
}

static const char *way_to_larger_copies(const struct samples *samples)
{
    if (samples->event->sample_stack_user > LARGEST_COPY_KB * 1000)
        return "";
    return samples->end_unix_ns ? ". 'perf record --call-graph dwarf,65528' copies 64 KB"
                                : ". At a lower rate, such as --perf=250, it copies up to 64 KB";
}

static void note_cut_stacks(const struct samples *samples)
{
    const struct perf_event_attr *event = samples->event;
    double percent = percent_of(samples->cut_count, samples);

    if (!(event->sample_type & PERF_SAMPLE_STACK_USER))
        message_warn("%.0f%% of the stacks are cut, and stand under " PROFILE_CUT_STACK
                     "; record with 'perf record --call-graph dwarf' for whole ones",
                     percent);
    else if (2 * samples->too_deep_count > samples->cut_count)
        message_warn("%.0f%% of the stacks are cut, being deeper than the %u KB that perf copied; "
                     "they stand under " PROFILE_CUT_STACK ", without their outer callers%s",
                     percent, (event->sample_stack_user + 512) / 1024,
                     way_to_larger_copies(samples));
    else
        message_warn("%.0f%% of the stacks are cut at a frame that cannot be unwound, as in "
                     "assembly, generated code or a function with a large unused array; they stand "
                     "under " PROFILE_CUT_STACK ", without their outer callers",
                     percent);
}

void perf_notes_print(const struct samples *samples, const uint64_t *sourceless)
{
    if (!samples->count) {
        message_warn("perf took no sample: the program worked too briefly for this rate, or it "
                     "is set-user-ID");
        return;
    }
    note_binaries(samples, sourceless);
    if (matters(samples->cut_count, samples))
        note_cut_stacks(samples);
    if (samples->lost_count)
        message_warn("perf lost %" PRIu64 " samples and kept %" PRIu64 ", since it could not keep "
                     "up; their time is " PROFILE_UNSAMPLED ". A lower rate, such as 250, helps",
                     samples->lost_count, samples->count);
}
