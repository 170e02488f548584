#include "cli/input/own/recording_file.h"

#include "cli/base/allocate.h"
#include "cli/base/monotonic.h"
#include "cli/input/input_limits.h"
#include "cli/input/profile_check.h"
#include "common/recording/recording_reader.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A live recording may grow between the look at its size and the reading, time after time. */
enum { MOST_TRIES = 100 };

struct attempt {
    int descriptor;
    bool with_events, until_now;
    enum recording_status status;
    uint32_t format;
};

bool is_recording(int descriptor)
{
    char magic[RECORDING_MAGIC_SIZE];
    return pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
           !memcmp(magic, RECORDING_MAGIC, sizeof magic);
}

static bool is_live(int descriptor)
{
    if (flock(descriptor, LOCK_SH | LOCK_NB))
        return errno == EWOULDBLOCK;
    flock(descriptor, LOCK_UN);
    return false;
}

/* False, with errno, if the file cannot be mapped. */
static bool read_once(struct attempt *attempt, struct profile *profile)
{
    struct stat file;
    if (fstat(attempt->descriptor, &file))
        return false;
    size_t size = (size_t)file.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, attempt->descriptor, 0);
    if (bytes == MAP_FAILED)
        return false;

    struct recording_source source = {
        .bytes = bytes,
        .size = size,
        .now_ns = attempt->until_now ? monotonic_ns() : 0,
        .with_events = attempt->with_events,
    };
    profile_free(profile);
    attempt->status = recording_read(&source, profile, &attempt->format);
    munmap(bytes, size);
    return true;
}

static bool is_from_this_host(const struct profile *profile)
{
    struct utsname system;
    return !uname(&system) &&
           !strcmp(system.nodename, profile_text(profile, profile->processes[0].host));
}

static bool read_live(struct attempt *attempt, struct profile *profile)
{
    attempt->until_now = true;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        if (!read_once(attempt, profile))
            return false;
        if (attempt->status == RECORDING_CUT)
            continue;
        if (attempt->status != RECORDING_OK)
            break;
        profile->processes[0].running = true;
        if (!attempt->until_now || is_from_this_host(profile))
            break;
        /* It is on a shared disk, and this machine's clock says nothing about it. */
        attempt->until_now = false;
    }
    return true;
}

bool recording_file_read(int descriptor, bool with_events, struct profile *profile,
                         struct input_error *error)
{
    struct attempt attempt = {.descriptor = descriptor, .with_events = with_events};
    if (is_live(descriptor) ? !read_live(&attempt, profile) : !read_once(&attempt, profile))
        return input_fail(error, INPUT_UNUSABLE, "%s", strerror(errno));

    switch (attempt.status) {
    case RECORDING_OK:
        return profile_check(profile, error);
    case RECORDING_NEWER:
        return input_fail(error, INPUT_UNUSABLE, "the recording " NEWER_FORMAT,
                          (uint64_t)attempt.format);
    case RECORDING_CUT:
        return input_fail(error, INPUT_UNUSABLE, "the recording is cut short");
    case RECORDING_NO_MEMORY:
        out_of_memory();
    default:
        return input_fail(error, INPUT_UNUSABLE, "the recording is damaged");
    }
}
