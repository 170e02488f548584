#include "cli/analysis/durations.h"

#include "cli/base/allocate.h"
#include "common/base/array.h"
#include "common/base/search.h"
#include "common/profile/figures.h"

#include <stdlib.h>
#include <string.h>

enum { PRECISE_BITS = 7, MOST_ROUND_BINS = 20 };

void durations_add(struct durations *durations, uint64_t calls, uint64_t ns, uint64_t min_ns,
                   uint64_t max_ns)
{
    ns = larger_of(min_ns, smaller_of(ns, max_ns));

    int spare_bits = 64 - __builtin_clzll(ns | 1) - PRECISE_BITS;
    uint64_t width = spare_bits > 0 ? 1ULL << spare_bits : 1, low_ns = ns / width * width;
    size_t at =
        low_ns ? SEARCH_COUNT_UP_TO(durations->bins, durations->bin_count, low_ns, low_ns - 1) : 0;

    if (!calls)
        return;
    durations->min_ns = durations->bin_count ? smaller_of(durations->min_ns, min_ns) : min_ns;
    durations->max_ns = larger_of(durations->max_ns, max_ns);
    if (at == durations->bin_count || durations->bins[at].low_ns != low_ns) {
        struct duration_bin *bins =
            allocate_next(durations->bins, durations->bin_count, sizeof *bins);

        memmove(bins + at + 1, bins + at, (durations->bin_count++ - at) * sizeof *bins);
        bins[at] = (struct duration_bin){low_ns, add_known(low_ns, width), 0};
        durations->bins = bins;
    }
    durations->bins[at].calls = add_known(durations->bins[at].calls, calls);
    durations->calls = add_known(durations->calls, calls);
}

void durations_add_unseen(struct durations *durations, uint64_t below_ns, uint64_t calls)
{
    if (calls)
        durations->unseen_below_ns = larger_of(durations->unseen_below_ns, below_ns);
    durations->unseen = add_known(durations->unseen, calls);
    durations->calls = add_known(durations->calls, calls);
}

static uint64_t middle_of(const struct durations *durations, const struct duration_bin *bin)
{
    uint64_t middle = bin->low_ns + (bin->high_ns - bin->low_ns) / 2;

    if (bin->calls == 1 && bin == durations->bins)
        return durations->min_ns;
    if (bin->calls == 1 && bin == durations->bins + durations->bin_count - 1)
        return durations->max_ns;
    return larger_of(durations->min_ns, smaller_of(middle, durations->max_ns));
}

static uint64_t duration_at(const struct durations *durations, uint64_t rank)
{
    uint64_t passed = durations->unseen;

    if (rank == durations->calls)
        return durations->max_ns;
    if (rank == passed + 1)
        return durations->min_ns;
    for (size_t i = 0; i < durations->bin_count; i++) {
        passed += durations->bins[i].calls;
        if (passed >= rank)
            return middle_of(durations, &durations->bins[i]);
    }
    return durations->max_ns;
}

uint64_t durations_percentile(const struct durations *durations, unsigned percent)
{
    uint64_t rank = (uint64_t)(((unsigned __int128)durations->calls * percent + 99) / 100);

    rank = larger_of(rank, 1);
    if (!durations->bin_count || rank <= durations->unseen)
        return PROFILE_UNKNOWN;

    uint64_t ns = duration_at(durations, rank);
    return ns < durations->unseen_below_ns ? PROFILE_UNKNOWN : ns;
}

/* The round number after `ns`. `steps` are those of one decade in tenths, and end with 100. */
static uint64_t next_round(uint64_t ns, const unsigned char *steps)
{
    for (unsigned __int128 decade = 1;; decade *= 10)
        for (const unsigned char *step = steps; *step < 100; step++)
            if (*step * decade / 10 > ns)
                return *step * decade / 10 > UINT64_MAX ? UINT64_MAX
                                                        : (uint64_t)(*step * decade / 10);
}

static struct duration_bin *round_bins(const struct durations *durations,
                                       const unsigned char *steps, size_t *count)
{
    struct duration_bin *bins = NULL, next = {0, 1, 0};

    *count = 0;
    for (size_t i = 0; i < durations->bin_count; i++) {
        uint64_t ns = smaller_of(middle_of(durations, &durations->bins[i]), UINT64_MAX - 1);

        while (!*count || bins[*count - 1].high_ns <= ns) {
            if (*count || next.high_ns > ns) {
                bins = allocate_next(bins, *count, sizeof *bins);
                bins[(*count)++] = next;
            }
            next = (struct duration_bin){next.high_ns, next_round(next.high_ns, steps), 0};
        }
        bins[*count - 1].calls += durations->bins[i].calls;
    }
    return bins;
}

struct duration_bin *durations_histogram(const struct durations *durations, size_t *count)
{
    static const unsigned char steps[][7] = {
        {10, 15, 20, 30, 50, 70, 100}, {10, 20, 50, 100}, {10, 30, 100}, {10, 100}};
    struct duration_bin *bins = NULL;

    for (size_t i = 0; i < ARRAY_COUNT(steps) && (!i || *count > MOST_ROUND_BINS); i++) {
        free(bins);
        bins = round_bins(durations, steps[i], count);
    }
    return bins;
}

void durations_free(struct durations *durations)
{
    free(durations->bins);
    *durations = (struct durations){0};
}
