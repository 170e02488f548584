/* ttrace save: a trace of a running process, from outside. */
#include "cli/arithmetic/subtract.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/monotonic.h"
#include "cli/base/options.h"
#include "cli/base/output_file.h"
#include "cli/commands/commands.h"
#include "cli/input/files/input_file.h"
#include "cli/input/own/process_recording.h"
#include "cli/input/own/recording_file.h"
#include "cli/output/human.h"
#include "common/recording/recording_clock.h"
#include "common/trace/trace_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOK_INTERVAL_NS = 200000000 };

struct save_job {
    const char *output;
    uint64_t length_ns; /* 0 for the whole run */
    pid_t pid;
    struct process_recording recording;
};

static void set_length(void *field, const char *value)
{
    int64_t ns = option_parse_time("--for", value);

    if (ns <= 0)
        message_exit("--for takes a time above 0, not '%s'", value);
    *(uint64_t *)field = (uint64_t)ns;
}

static const struct command_option options[] = {
    {"output", 'o', "FILE", "the trace to write; - is standard output", option_set_text,
     offsetof(struct save_job, output)},
    {"for", 0, "TIME", "only what it does from now on, for that long;\nCtrl-C ends that early",
     set_length, offsetof(struct save_job, length_ns)},
    {0},
};

static struct profile read_profile(const struct save_job *job, bool with_events)
{
    struct profile profile = {0};
    struct input_error error;

    if (!recording_file_read(job->recording.descriptor, with_events, &profile, &error))
        message_exit("%s: %s", job->recording.path, error.cause);
    return profile;
}

static bool is_paused(const struct save_job *job)
{
    struct recording_header header;

    if (pread(job->recording.descriptor, &header, sizeof header, 0) != sizeof header)
        return false;
    return header.format == 1 ? header.format_1_paused
                              : recording_is_paused(header.clock_origin, header.clock_state);
}

/* False once the process has ended, or has become another program. */
static bool still_records(const struct save_job *job)
{
    struct process_recording now = process_recording_open(job->pid, O_RDONLY);

    if (now.descriptor >= 0)
        close(now.descriptor);
    return now.path == job->recording.path || now.removed == job->recording.path || now.fault;
}

static void wait_until(const struct save_job *job, uint64_t end_ns)
{
    sigset_t interrupt, before;

    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, &before);
    for (uint64_t now; (now = monotonic_ns()) < end_ns && still_records(job);) {
        struct timespec nap = {0, (long)smaller_of(end_ns - now, LOOK_INTERVAL_NS)};

        if (sigtimedwait(&interrupt, NULL, &nap) == SIGINT)
            break;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static struct profile read_window(const struct save_job *job)
{
    uint64_t start_ns = monotonic_ns();
    struct profile earlier = read_profile(job, false);

    if (is_paused(job))
        message_warn("the tracing of process %d is paused; 'ttrace resume %d' starts it", job->pid,
                     job->pid);
    wait_until(job, start_ns + job->length_ns);

    struct profile later = read_profile(job, true);
    subtract_profile(&later, &earlier);
    profile_free(&earlier);
    /* It is no state of the whole run, for --since to subtract or for a later trace to replace. */
    later.processes->id = (later.processes->id ^ later.processes->start_unix_ns) | 1;
    return later;
}

/* A process that ends in good order removes its recording. */
static bool has_finished(const struct save_job *job)
{
    struct stat file;
    return fstat(job->recording.descriptor, &file) == 0 && !file.st_nlink;
}

static int run_save(int argc, char **argv)
{
    struct save_job job = {0};
    struct option_group groups[] = {{options, &job, NULL}, {0}};
    struct operands operands = options_parse(&save_command, groups, argc, argv);

    if (operands.count != 1)
        usage_error(&save_command, "save needs one PID");
    if (!job.output)
        usage_error(&save_command, "-o FILE is missing");
    if (input_file_names_recording(job.output))
        message_exit("%s: that is a recording's name; give the trace another", job.output);
    job.recording = process_recording_require(operands.values[0], O_RDONLY, &job.pid);

    FILE *stream = output_file_open(job.output);
    struct profile profile = job.length_ns ? read_window(&job) : read_profile(&job, true);
    struct profile_process *process = profile.processes;

    if (!process->running)
        message_warn("process %d has ended; the trace has %s", job.pid,
                     human_duration(process->duration_ns).text);
    process->complete |= process->running || has_finished(&job);
    if (trace_write(&profile, output_file_write, stream) == ENOMEM)
        out_of_memory();
    output_file_commit(stream);
    profile_free(&profile);
    close(job.recording.descriptor);
    return STATUS_OK;
}

const struct command save_command = {
    .name = "save",
    .synopsis = "[--for TIME] -o FILE PID",
    .summary = "write a trace of a running process",
    .description = "Writes all that the process has recorded so far, or with --for what it does\n"
                   "next. It reads the process's recording, and neither stops nor signals it.\n"
                   "A TIME is a number and ns, us, ms or s.",
    .run = run_save,
};
