#include "cli/input/own/recording_file.h"

#include "cli/base/allocate.h"
#include "cli/base/monotonic.h"
#include "cli/input/base/input_limits.h"
#include "cli/input/base/profile_check.h"
#include "cli/input/own/liveness.h"
#include "common/recording/recording_reader.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A live recording may grow while it is read, so the mapping reaches past the file's end. */
enum { ROOM_TO_GROW = 256 << 20 };

struct mapped_file {
    struct recording_source source;
    int descriptor;
    size_t mapped;
};

bool is_recording(int descriptor)
{
    char magic[RECORDING_MAGIC_SIZE];
    return pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
           !memcmp(magic, RECORDING_MAGIC, sizeof magic);
}

static size_t measure(const struct recording_source *source)
{
    const struct mapped_file *file = (const struct mapped_file *)source;
    struct stat status;

    return fstat(file->descriptor, &status) ? source->size
                                            : smaller_of((size_t)status.st_size, file->mapped);
}

/* False, with errno, if the file cannot be mapped. */
static bool map_file(struct mapped_file *file, bool may_grow)
{
    struct stat status;
    if (fstat(file->descriptor, &status))
        return false;

    file->source.size = (size_t)status.st_size;
    file->source.measure = measure;
    file->mapped = file->source.size + (may_grow ? ROOM_TO_GROW : 0);
    file->source.bytes = mmap(NULL, file->mapped, PROT_READ, MAP_SHARED, file->descriptor, 0);
    return file->source.bytes != MAP_FAILED;
}

bool recording_file_read(int descriptor, bool with_events, struct profile *profile,
                         struct input_error *error)
{
    enum liveness liveness = recording_liveness(descriptor);
    struct mapped_file file = {.source.with_events = with_events, .descriptor = descriptor};
    uint32_t format;

    if (!map_file(&file, liveness != RECORDING_IS_LEFT_OVER))
        return input_fail(error, INPUT_UNUSABLE, "%s", strerror(errno));
    /* This machine's clock says nothing about a process on another. */
    file.source.now_ns = liveness == RECORDING_RUNS_HERE ? monotonic_ns() : 0;

    enum recording_status status = recording_read(&file.source, profile, &format);
    munmap((void *)file.source.bytes, file.mapped);
    if (status == RECORDING_OK && liveness == RECORDING_RUNS_ELSEWHERE)
        profile->processes[0].running = !profile->processes[0].complete;

    switch (status) {
    case RECORDING_OK:
        return profile_check(profile, error);
    case RECORDING_NEWER:
        return input_fail(error, INPUT_UNUSABLE, "the recording " NEWER_FORMAT, (uint64_t)format);
    case RECORDING_CUT:
        return input_fail(error, INPUT_UNUSABLE, "the recording is cut short");
    case RECORDING_NO_MEMORY:
        out_of_memory();
    default:
        return input_fail(error, INPUT_UNUSABLE, "the recording is damaged");
    }
}
