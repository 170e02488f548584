#include "cli/input/perf/perf_run.h"

#include "cli/base/message.h"
#include "cli/base/monotonic.h"
#include "cli/input/perf/perf_process.h"
#include "cli/input/perf/perf_profile.h"
#include "cli/input/perf/perf_stream.h"
#include "cli/input/perf/stolen_time.h"
#include "cli/input/perf/unseen_time.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* Left alone, perf writes only when a buffer is half full. By then a binary may be gone. */
enum { FLUSH_MS = 100 };

struct run {
    struct child child;
    struct perf_process perf;
    struct samples *samples;
    struct unseen_time unseen;
    uint64_t next_flush_ns;
    bool has_answered, has_written; /* perf, since the last flush */
    bool is_stopping;
};

/* Returns whether perf had nothing to write at the flush before. */
static bool flush(struct run *run)
{
    bool was_idle = run->has_answered && !run->has_written;

    run->has_answered = run->has_written = false;
    run->next_flush_ns = monotonic_ns() + FLUSH_MS * 1000000ULL;
    perf_process_flush(&run->perf);
    unseen_time_poll(&run->unseen, run->samples);
    return was_idle;
}

/* A perf_source. While it waits for perf, it looks after the program. */
static ssize_t read_records(void *context, void *buffer, size_t size)
{
    struct run *run = context;
    struct pollfd watched[] = {{run->perf.records, POLLIN, 0},
                               {run->perf.control, POLLIN, 0},
                               {run->child.signals, POLLIN, 0}};
    char answers[256];

    do {
        if (!run->is_stopping && monotonic_ns() >= run->next_flush_ns && flush(run)) {
            errno = EAGAIN;
            return -1;
        }
        if (poll(watched, 3, FLUSH_MS) <= 0)
            continue;
        if (watched[1].revents)
            run->has_answered = recv(run->perf.control, answers, sizeof answers, 0) > 0;
        if (watched[2].revents)
            child_check(&run->child);
        if (run->child.has_ended && !run->is_stopping)
            perf_process_stop(&run->perf);
        run->is_stopping = run->child.has_ended;
    } while (!watched[0].revents);
    run->has_written = true;
    return read(run->perf.records, buffer, size);
}

static void note_limits(const struct run *run, unsigned rate, const char *program)
{
    const struct samples *samples = run->samples;
    size_t live = 0;

    for (size_t index = 0; index < samples->process_count; index++)
        live += samples->processes[index].live_threads && !kill(samples->processes[index].pid, 0);
    if (live)
        message_warn("the samples end with %s, though it left %zu %s running; keep a server in the "
                     "foreground",
                     program, live, live == 1 ? "process" : "processes");
    if (samples->event->sample_freq < rate)
        message_warn("perf took %" PRIu64 " samples a second, which is as many as "
                     "kernel.perf_event_max_sample_rate allows",
                     (uint64_t)samples->event->sample_freq);
}

static struct child_end sample(struct run *run, unsigned rate, struct profile *profile)
{
    struct perf_stream stream = {.visitor = samples_add_record, .context = run->samples};
    struct machine_times start = stolen_time_read(MACHINE_TIMES);
    struct input_error error;
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    run->samples->event = &stream.event;
    run->samples->clock_to_unix_ns = timespec_ns(now) - monotonic_ns();
    run->samples->awaits_exec = true;
    child_release(&run->child);

    bool is_complete = perf_stream_read_pipe(&stream, read_records, run, &error);
    if (!is_complete)
        message_warn("perf's output: %s", error.cause);
    is_complete &= perf_process_finish(&run->perf);

    struct child_end end = child_wait(&run->child);
    if (run->samples->process_count) {
        note_limits(run, rate, run->child.name);
        stolen_time_remove(run->samples, &run->child.usage, start, stolen_time_read(MACHINE_TIMES));
        unseen_time_finish(&run->unseen, run->samples, run->child.pid, &run->child.usage,
                           is_complete);
        perf_profile(run->samples, is_complete, profile);
    } else if (end.started) {
        message_warn("perf saw nothing of %s; it may not sample a set-user-ID program",
                     run->child.name);
    }
    run->samples->event = NULL;
    return end;
}

struct child_end perf_run(char *const *argv, unsigned rate, struct profile *profile)
{
    struct run run = {.child = child_hold(argv)};
    struct rlimit files;

    if (!perf_process_start(&run.perf, &run.child, rate))
        return child_wait(&run.child);

    /* Each binary stays open, and a test suite has hundreds. The program keeps its own limit. */
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    run.samples = samples_create();

    struct child_end end = sample(&run, rate, profile);
    samples_free(run.samples);
    setrlimit(RLIMIT_NOFILE, &files);
    return end;
}
