/* ttrace pause and ttrace resume: stop and start a running process's clock from outside. */
#include "cli/base/message.h"
#include "cli/base/monotonic.h"
#include "cli/base/options.h"
#include "cli/commands/commands.h"
#include "cli/input/own/process_recording.h"
#include "common/recording/recording_clock.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef bool clock_change(struct recording_header *header, uint64_t now_ns);

static struct recording_header *map_header(const struct process_recording *found, pid_t pid)
{
    struct recording_header copy = {0};
    bool is_whole = pread(found->descriptor, &copy, sizeof copy, 0) == sizeof copy;

    if (copy.format < RECORDING_FORMAT)
        message_exit("process %d has the runtime of an older release, which only ttrace_pause() "
                     "and ttrace_resume() control",
                     pid);
    if (copy.format > RECORDING_FORMAT)
        message_exit("process %d has the runtime of a newer release; use that release's command",
                     pid);
    if (!is_whole || copy.header_size <
                         offsetof(struct recording_header, outside_gaps) + sizeof copy.outside_gaps)
        message_exit("%s: the recording is damaged", found->path);

    void *header =
        mmap(NULL, sizeof copy, PROT_READ | PROT_WRITE, MAP_SHARED, found->descriptor, 0);
    if (header == MAP_FAILED)
        message_exit("%s: %m", found->path);
    return header;
}

static int change_clock(const struct command *command, int argc, char **argv, clock_change *change,
                        const char *state)
{
    struct operands operands = options_parse(command, NULL, argc, argv);
    pid_t pid;

    if (operands.count != 1)
        usage_error(command, "%s needs one PID", command->name);

    struct process_recording found = process_recording_require(operands.values[0], O_RDWR, &pid);
    struct recording_header *header = map_header(&found, pid);
    if (!change(header, monotonic_ns()))
        message_warn("the tracing of process %d was %s already", pid, state);
    munmap(header, sizeof *header);
    close(found.descriptor);
    return STATUS_OK;
}

static int run_pause(int argc, char **argv)
{
    return change_clock(&pause_command, argc, argv, recording_pause_from_outside, "paused");
}

static int run_resume(int argc, char **argv)
{
    return change_clock(&resume_command, argc, argv, recording_resume_from_outside, "on");
}

const struct command pause_command = {
    .name = "pause",
    .synopsis = "PID",
    .summary = "stop tracing a running process, for now",
    .description = "As if the process had called ttrace_pause(): what it does until it is resumed\n"
                   "is in no figure. The process runs on, and gets no signal.",
    .run = run_pause,
};

const struct command resume_command = {
    .name = "resume",
    .synopsis = "PID",
    .summary = "go on tracing a process that is paused",
    .description =
        "As if the process had called ttrace_resume(). It also starts the tracing of one\n"
        "that began with TTRACE_MODE=paused. The process gets no signal.",
    .run = run_resume,
};
