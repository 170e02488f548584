#include "cli/input/perf/stolen_time.h"

#include "cli/base/monotonic.h"
#include "common/base/proportion.h"
#include "common/profile/figures.h"

#include <stdio.h>

struct machine_times stolen_time_read(const char *path)
{
    unsigned long long user = 0, nice = 0, system = 0, hard = 0, soft = 0, steal = 0;
    FILE *file = fopen(path, "re");

    if (file) {
        (void)!fscanf(file, "cpu %llu %llu %llu %*u %*u %llu %llu %llu", &user, &nice, &system,
                      &hard, &soft, &steal);
        fclose(file);
    }
    return (struct machine_times){user + nice + system, hard + soft + steal};
}

void stolen_time_remove(struct samples *samples, const struct rusage *usage,
                        struct machine_times start, struct machine_times end)
{
    uint64_t worked = subtract_known(end.worked, start.worked);
    uint64_t stolen = subtract_known(end.stolen, start.stolen);
    uint64_t accounted_ns = timeval_ns(usage->ru_utime) +
                            (samples->event->exclude_kernel ? 0 : timeval_ns(usage->ru_stime));

    if (!worked || accounted_ns >= samples->weight)
        return;

    uint64_t kept =
        larger_of(accounted_ns, proportion_of(samples->weight, worked, worked + stolen));
    for (size_t index = 0; index < samples->stretches.count; index++) {
        struct sampled_stretch *stretch = &samples->stretches.items[index];

        if (samples_were_taken(samples, stretch))
            stretch->weight = proportion_of(stretch->weight, kept, samples->weight);
    }
    samples->weight = kept;
}
