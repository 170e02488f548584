#include "cli/input/perf/unseen_time.h"

#include "cli/base/allocate.h"
#include "cli/base/monotonic.h"
#include "common/profile/figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The kernel tells system time from user time by samples too, at its tick. */
enum { TICK_NS = 4000000 };

/* A smaller gap between the samples and the accounts is chance. */
enum { LEAST_GAP_PERCENT = 5, LEAST_GAP_NS = 10000000, LEAST_GAP_SAMPLES = 2 };

struct system_reading {
    uint64_t system_ns, time_ns, sample_count;
};

static bool read_system_time(uint32_t pid, uint64_t *ns)
{
    enum { FIELDS_AFTER_NAME = 12 };
    char text[1024];

    snprintf(text, sizeof text, "/proc/%u/stat", pid);

    FILE *file = fopen(text, "re");
    if (!file)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);

    const char *field = strrchr(text, ')');
    for (int skipped = 0; field && skipped <= FIELDS_AFTER_NAME; skipped++)
        field = strchr(field + 1, ' ');
    if (field)
        *ns = strtoull(field, NULL, 10) * (1000000000 / sysconf(_SC_CLK_TCK));
    return field;
}

/* System time goes on through an exec. */
static void follow_processes(struct unseen_time *unseen, const struct samples *samples)
{
    for (; unseen->count < samples->process_count; unseen->count++) {
        const struct sampled_process *process = &samples->processes[unseen->count];

        unseen->readings = allocate_next(unseen->readings, unseen->count, sizeof *unseen->readings);
        unseen->readings[unseen->count].time_ns = process->start_ns;
        if (process->predecessor != SAMPLES_NONE)
            unseen->readings[unseen->count].system_ns =
                unseen->readings[process->predecessor].system_ns;
    }
}

static void add_system_time(struct unseen_time *unseen, struct samples *samples, uint32_t process,
                            uint64_t ns, uint64_t end_ns)
{
    uint64_t start_ns = smaller_of(unseen->readings[process].time_ns, end_ns);

    if (ns)
        samples_add_time(
            samples, process, ROOT_KERNEL,
            (struct sampled_stretch){start_ns, end_ns, ns, .samples = larger_of(1, ns / TICK_NS)});
    unseen->added_ns += ns;
}

void unseen_time_poll(struct unseen_time *unseen, struct samples *samples)
{
    uint64_t now_ns = monotonic_ns(), system_ns;

    if (!samples->event->exclude_kernel)
        return;
    follow_processes(unseen, samples);
    for (uint32_t index = 0; index < samples->process_count; index++) {
        const struct sampled_process *process = &samples->processes[index];
        struct system_reading *last = &unseen->readings[index];

        if (!process->live_threads || !read_system_time(process->pid, &system_ns))
            continue;
        add_system_time(unseen, samples, index, subtract_known(system_ns, last->system_ns), now_ns);
        *last = (struct system_reading){system_ns, now_ns, process->sample_count};
    }
}

/* What came after each process's last reading is known only as a sum. It is shared out by the
 * samples that they have had since; with none, it is the program's. */
static void add_last_system_time(struct unseen_time *unseen, struct samples *samples,
                                 uint32_t program, uint64_t ns)
{
    uint64_t shares = 0;

    follow_processes(unseen, samples);
    for (uint32_t index = 0; index < samples->process_count; index++)
        shares += samples->processes[index].sample_count - unseen->readings[index].sample_count;
    for (uint32_t index = 0; shares && index < samples->process_count; index++) {
        const struct sampled_process *process = &samples->processes[index];
        uint64_t share = process->sample_count - unseen->readings[index].sample_count;

        add_system_time(unseen, samples, index, ns / shares * share, process->end_ns);
    }
    if (!shares)
        add_system_time(unseen, samples, program, ns, samples->processes[program].end_ns);
}

/* Only then are the program's accounts sure to be whole: they lack a child that nobody waited for.
 */
static bool is_one_process(const struct samples *samples, uint32_t pid)
{
    for (size_t index = 0; index < samples->process_count; index++)
        if (samples->processes[index].pid != pid)
            return false;
    return true;
}

/* On a shared core the ticks can miss a quarter of the system time, but the sum of user and system
 * time is exact. What the samples leave of that sum is the kernel's, unless perf can have missed
 * it: a thread ends with part of a period left over on each processor. */
static void correct_system_time(struct unseen_time *unseen, struct samples *samples,
                                uint64_t cpu_ns)
{
    uint64_t rest_ns = subtract_known(cpu_ns, samples->weight);
    uint64_t missed = samples->lost_count + samples->thread_count * sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t kernel_ns =
        larger_of(unseen->added_ns, subtract_known(rest_ns, missed * samples_period_ns(samples)));

    /* Far more than the ticks saw is something else, such as a set-user-ID program. */
    kernel_ns = smaller_of(smaller_of(kernel_ns, rest_ns), 2 * unseen->added_ns);
    for (size_t index = 0; index < samples->stretches.count; index++) {
        struct sampled_stretch *stretch = &samples->stretches.items[index];

        if (!samples_were_taken(samples, stretch))
            stretch->weight =
                (uint64_t)((double)stretch->weight * (double)kernel_ns / (double)unseen->added_ns);
    }
    unseen->added_ns = kernel_ns;
}

void unseen_time_finish(struct unseen_time *unseen, struct samples *samples, uint32_t pid,
                        const struct rusage *usage, bool is_complete)
{
    uint64_t system_ns = timeval_ns(usage->ru_stime), period_ns = samples_period_ns(samples);
    uint64_t cpu_ns = system_ns + timeval_ns(usage->ru_utime);
    uint32_t program = samples->process_count - 1;

    while (program && samples->processes[program].pid != pid)
        program--;
    if (samples->event->exclude_kernel)
        add_last_system_time(unseen, samples, program, subtract_known(system_ns, unseen->added_ns));
    if (unseen->added_ns && is_complete && is_one_process(samples, pid))
        correct_system_time(unseen, samples, cpu_ns);

    uint64_t gap_ns = subtract_known(cpu_ns, samples->weight + unseen->added_ns);
    if (gap_ns < cpu_ns / 100 * LEAST_GAP_PERCENT + LEAST_GAP_NS + LEAST_GAP_SAMPLES * period_ns)
        gap_ns = 0;
    gap_ns = larger_of(gap_ns, samples->lost_count * period_ns);
    if (gap_ns)
        samples_add_time(samples, program, ROOT_UNSAMPLED,
                         (struct sampled_stretch){samples->processes[program].start_ns,
                                                  samples->latest_ns, .weight = gap_ns});
    free(unseen->readings);
}
