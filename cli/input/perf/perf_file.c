#include "cli/input/perf/perf_file.h"

#include "cli/base/message.h"
#include "cli/base/monotonic.h"
#include "cli/input/base/profile_check.h"
#include "cli/input/perf/perf_profile.h"
#include "cli/input/perf/perf_stream.h"

bool is_perf_file(int descriptor)
{
    return perf_stream_recognize(descriptor);
}

/* perf does not say whose samples it lost. They go to the process that had the most. */
static void add_lost_time(struct samples *samples)
{
    const struct sampled_process *busiest = samples->processes;
    uint64_t count = smaller_of(samples->lost_count, UINT32_MAX);

    for (size_t index = 0; index < samples->process_count; index++)
        if (samples->processes[index].sample_count > busiest->sample_count)
            busiest = &samples->processes[index];
    samples_add_time(samples, busiest - samples->processes, ROOT_UNSAMPLED,
                     (struct sampled_stretch){busiest->start_ns, busiest->end_ns,
                                              .weight = samples->weight / samples->count * count});
}

static bool make_profile(struct samples *samples, bool is_complete, struct profile *profile,
                         struct input_error *error)
{
    if (!samples->count)
        return input_fail(error, INPUT_UNUSABLE, "perf took no samples in it");

    /* perf's clock starts at boot, and the file was last written when the samples ended. */
    samples->clock_to_unix_ns = subtract_known(samples->end_unix_ns, samples->latest_ns);
    if (samples->lost_count)
        add_lost_time(samples);
    if (samples->event->exclude_kernel)
        message_warn("perf did not sample the kernel, so system time is left out; 'ttrace run "
                     "--perf' adds it");
    perf_profile(samples, is_complete, profile);
    return profile_check(profile, error);
}

bool perf_file_read(int descriptor, struct profile *profile, struct input_error *error)
{
    struct samples *samples = samples_create();
    struct perf_stream stream = {.visitor = samples_add_record, .context = samples};
    struct stat file = {0};

    fstat(descriptor, &file);
    samples->event = &stream.event;
    samples->end_unix_ns = timespec_ns(file.st_mtim);

    bool read = perf_stream_read_file(&stream, descriptor, error) &&
                make_profile(samples, !stream.is_unfinished, profile, error);
    samples_free(samples);
    return read;
}
