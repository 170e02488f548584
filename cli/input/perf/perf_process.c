#include "cli/input/perf/perf_process.h"

#include "cli/base/message.h"
#include "cli/base/names.h"
#include "common/base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CONTROL_DESCRIPTOR = 3,
    PIPE_BYTES = 1 << 20,
    MOST_ERROR_BYTES = 2048,
    MOST_ERROR_LINES = 4,
    HIGHEST_PARANOIA = 2, /* at which users may sample their own programs */
};

/* Each sample has a copy of the top of the stack, and waits in its processor's buffer until perf
 * gets to run. The buffers are locked memory, of which any user may have the smallest. */
enum {
    SMALLEST_COPY = 8 << 10,
    USUAL_COPY = 32 << 10,
    LARGEST_COPY = 64 << 10, /* less a word, to fit into a record */
    HIGHEST_RATE_OF_LARGEST_COPY = 500,
    SMALLEST_BUFFER = 512 << 10,
    ALL_BUFFERS = 256 << 20,
};

struct settings {
    unsigned rate, copy_bytes;
    uint64_t buffer_bytes;
    bool with_build_ids; /* needs Linux 5.12 */
};

/* ---- Settings ---- */

static uint64_t most_buffer_bytes(void)
{
    uint64_t processors = sysconf(_SC_NPROCESSORS_ONLN), most = ALL_BUFFERS / processors;
    struct rlimit locked;

    if (geteuid() && !getrlimit(RLIMIT_MEMLOCK, &locked) && locked.rlim_cur / processors < most)
        return locked.rlim_cur / processors + SMALLEST_BUFFER;
    return most;
}

/* A buffer should last for a quarter of a second, and the copies shrink until it lasts a tenth. */
static struct settings choose_settings(unsigned rate, uint64_t most_bytes, bool with_build_ids)
{
    unsigned copy_bytes = rate <= HIGHEST_RATE_OF_LARGEST_COPY ? LARGEST_COPY : USUAL_COPY;
    struct settings settings = {rate, copy_bytes, SMALLEST_BUFFER, with_build_ids};

    while (settings.buffer_bytes < (uint64_t)rate * copy_bytes / 4 &&
           2 * settings.buffer_bytes <= most_bytes)
        settings.buffer_bytes *= 2;
    while (settings.copy_bytes > SMALLEST_COPY &&
           settings.buffer_bytes < (uint64_t)rate * settings.copy_bytes / 10)
        settings.copy_bytes /= 2;
    if (settings.copy_bytes == LARGEST_COPY)
        settings.copy_bytes -= sizeof(uint64_t);
    return settings;
}

/* ---- Starting ---- */

/* In a process group of its own, so that Ctrl-C reaches the program and not perf. */
static int spawn(struct perf_process *perf, const char *const *argv, int output, int control,
                 const sigset_t *mask)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, perf->errors, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, control, CONTROL_DESCRIPTOR);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    int error = posix_spawnp(&perf->pid, "perf", &actions, &attributes, (char **)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Returns an errno value, or 0. perf attaches to the program rather than start it, since it would
 * change the program's environment, and hide how it ended. */
static int launch(struct perf_process *perf, const struct child *child, struct settings settings)
{
    const char *argv[] = {
        "perf",
        "record",
        "--output=-",
        "--event=cpu-clock",
        "--clockid=CLOCK_MONOTONIC",
        "--user-callchains", /* Without it, some kernels refuse all but root. */
        "--no-buildid",
        "--no-buildid-cache",
        "--no-bpf-event",
        name_printf("--freq=%u", settings.rate),
        name_printf("--call-graph=dwarf,%u", settings.copy_bytes),
        name_printf("--mmap-pages=%uK", (unsigned)(settings.buffer_bytes >> 10)),
        name_printf("--control=fd:%d,%d", CONTROL_DESCRIPTOR, CONTROL_DESCRIPTOR),
        name_printf("--pid=%d", child->pid),
        settings.with_build_ids ? "--buildid-mmap" : NULL,
        NULL,
    };
    int records[2], control[2];

    perf->errors = memfd_create("perf", MFD_CLOEXEC);
    if (perf->errors < 0 || pipe2(records, O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0)
        message_exit("cannot start perf: %m");
    fcntl(records[0], F_SETPIPE_SZ, PIPE_BYTES);
    perf->records = records[0];
    perf->control = control[0];

    int error = spawn(perf, argv, records[1], control[1], &child->mask);
    close(records[1]);
    close(control[1]);
    return error;
}

static void send_command(const struct perf_process *perf, const char *command)
{
    send(perf->control, command, strlen(command), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void perf_process_flush(const struct perf_process *perf)
{
    send_command(perf, "ping\n");
}

void perf_process_stop(const struct perf_process *perf)
{
    send_command(perf, "stop\n");
}

/* perf follows no command before it samples. */
static bool await_start(const struct perf_process *perf, struct child *child)
{
    struct pollfd watched[] = {{perf->control, POLLIN, 0}, {child->signals, POLLIN, 0}};
    char answer[8];

    perf_process_flush(perf);
    while (!child_check(child)) {
        if (poll(watched, 2, -1) > 0 && watched[0].revents)
            return recv(perf->control, answer, sizeof answer, 0) > 0;
    }
    kill(perf->pid, SIGKILL);
    return false;
}

/* ---- Ending ---- */

/* Returns its status, and in `errors` the start of what it printed. */
static int reap(struct perf_process *perf, char *errors)
{
    int status = 0;

    close(perf->records);
    if (perf->pid)
        waitpid(perf->pid, &status, 0);
    close(perf->control);

    ssize_t size = pread(perf->errors, errors, MOST_ERROR_BYTES - 1, 0);
    errors[size > 0 ? size : 0] = '\0';
    close(perf->errors);
    *perf = (struct perf_process){0};
    return status;
}

static void quote(char *errors)
{
    char *rest = NULL, *line = strtok_r(errors, "\n", &rest);

    for (int count = 0; line && count < MOST_ERROR_LINES; line = strtok_r(NULL, "\n", &rest)) {
        if (strcmp(line, "Error:") != 0) {
            message_warn("perf said: %s", line);
            count++;
        }
    }
}

static bool is_forbidden(const char *errors)
{
    return strstr(errors, "perf_event_paranoid") || strstr(errors, "No permission to enable");
}

static void explain_forbidden(void)
{
    char level[16] = "unknown";
    FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "re");

    if (file) {
        if (fgets(level, sizeof level, file))
            level[strcspn(level, "\n")] = '\0';
        fclose(file);
    }
    if (file && atoi(level) <= HIGHEST_PARANOIA)
        message_warn("perf has no permission to sample here, though kernel.perf_event_paranoid is "
                     "%s, which is low enough. A container or sandbox forbids it: Docker needs "
                     "'--cap-add PERFMON'. The plugin needs no permission",
                     level);
    else
        message_warn("perf has no permission to sample here, since kernel.perf_event_paranoid is "
                     "%s; 'sudo sysctl kernel.perf_event_paranoid=2' allows it. A container also "
                     "needs '--cap-add PERFMON'. The plugin needs no permission",
                     level);
}

/* A user's allowance of locked memory is shared with their other runs of perf, so the second try
 * does without that. The last asks only for what every kernel grants every user. */
bool perf_process_start(struct perf_process *perf, struct child *child, unsigned rate)
{
    const struct settings tries[] = {choose_settings(rate, most_buffer_bytes(), true),
                                     choose_settings(rate, most_buffer_bytes() / 2, true),
                                     choose_settings(rate, SMALLEST_BUFFER, false)};
    char errors[MOST_ERROR_BYTES];
    int error = 0;

    for (size_t try = 0; try < ARRAY_COUNT(tries) && !error && !child->has_ended; try++) {
        *perf = (struct perf_process){0};
        error = launch(perf, child, tries[try]);
        if (!error && await_start(perf, child))
            return true;
        reap(perf, errors);
    }
    if (child->has_ended)
        return false;
    if (error == ENOENT) {
        message_warn("--perf needs perf, which is not in PATH; Debian has it in linux-perf");
    } else if (error) {
        message_warn("cannot run perf: %s", strerror(error));
    } else if (is_forbidden(errors)) {
        explain_forbidden();
    } else if (strstr(errors, strerror(ENOSYS))) {
        message_warn("perf cannot sample here: this kernel or sandbox has no perf_event_open. The "
                     "plugin works without it");
    } else {
        message_warn("perf could not start to sample; it must be of version 5.12 or later");
        quote(errors);
    }
    return false;
}

bool perf_process_finish(struct perf_process *perf)
{
    char errors[MOST_ERROR_BYTES];
    int status = reap(perf, errors);

    if (!status)
        return true;
    if (WIFSIGNALED(status))
        message_warn("perf was ended by signal %d (%s), so samples are missing", WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
    else
        message_warn("perf failed with status %d, so samples are missing", WEXITSTATUS(status));
    quote(errors);
    return false;
}
