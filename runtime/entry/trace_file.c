#include "runtime/entry/trace_file.h"

#include "common/recording/recording_reader.h"
#include "common/trace/trace_writer.h"
#include "runtime/base/clock.h"
#include "runtime/base/image.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/memory.h"
#include "runtime/base/os/time.h"
#include "runtime/base/text.h"
#include "runtime/recording/paths.h"
#include "runtime/sampling/sampling.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>

static void update_thread(struct profiler *profiler)
{
    if (profiler->inherited)
        threads_attach(profiler);
    if (!threads_reap(profiler))
        threads_refresh_name(profiler);
}

static int begin_reading(void)
{
    struct hold hold;

    if (!lock_enter(&hold))
        return EDEADLK;
    if (records_open()) {
        threads_for_each(update_thread);
        /* After that slower work, since the reader takes a long time since a visit as unseen. */
        threads_for_each(sampling_settle);
        /* The last thread calls exit() after its own destructors. */
        if (this_profiler->attached && this_profiler->thread->ended)
            this_profiler->thread->last = clock_now();
        clock_calibrate();
        threads_stop_reaping();
    }
    lock_leave(&hold);
    return records_error();
}

static void end_reading(void)
{
    struct hold hold;

    if (lock_enter(&hold)) {
        threads_resume_reaping();
        lock_leave(&hold);
    }
}

/* The mapping grows before the header says so. */
static size_t mapped_size(const struct recording_source *source)
{
    return __atomic_load_n(&((const struct recording_header *)source->bytes)->size,
                           __ATOMIC_ACQUIRE);
}

/* Without the lock, as another process would, so that no other thread waits for it. */
static int read_recording(struct profile *profile)
{
    uint32_t format;
    int error = begin_reading();
    if (error)
        return error;

    struct recording_source source = {.bytes = records.header,
                                      .now_ns = os_clock_ns(CLOCK_MONOTONIC) | 1,
                                      .with_events = true,
                                      .measure = mapped_size};
    source.size = mapped_size(&source);

    enum recording_status status = recording_read(&source, profile, &format);
    end_reading();
    if (status != RECORDING_OK)
        return status == RECORDING_NO_MEMORY ? ENOMEM : EBADMSG;
    profile->processes[0].complete = true;
    profile->processes[0].running = false;
    return 0;
}

static int write_bytes(void *fd, const char *bytes, size_t length)
{
    return -os_write(*(int *)fd, bytes, length);
}

/* A hidden name in the same folder, which readers of the folder pass over. */
static bool name_draft(struct text *draft, const char *path)
{
    static uint32_t drafts;
    const char *name = path;

    for (const char *next = path; (next = text_after(next, "/"));)
        name = next;
    text_add_bytes(draft, path, (size_t)(name - path));
    text_add(draft, ".ttrace.");
    text_add_number(draft, image.id + __atomic_fetch_add(&drafts, 1, __ATOMIC_RELAXED));
    text_add(draft, ".tmp");
    return !draft->cut;
}

static int write_profile(struct profile *profile, const char *draft, const char *path)
{
    int fd = os_open(draft, O_WRONLY | O_CREAT | O_EXCL);
    if (fd < 0)
        return -fd;

    int error = trace_write(profile, write_bytes, &fd);
    /* The file system's own clock is too coarse to tell paths.c which run this is from. */
    os_touch(fd);

    int close_error = -os_close(fd);
    if (!error)
        error = close_error ? close_error : -os_rename(draft, path);
    if (error)
        os_remove(draft);
    return error;
}

/* exit() may be called on a small stack, such as a signal handler's, so the name is not kept there.
 */
int trace_file_write(const char *path)
{
    int error = paths_check(path);
    char *bytes = error ? NULL : os_map(PATH_MAX);
    if (!bytes)
        return error ? error : ENOMEM;

    struct text draft = text_start(bytes, PATH_MAX);
    struct profile profile = {0};

    error = name_draft(&draft, path) ? read_recording(&profile) : ENAMETOOLONG;
    if (!error)
        error = write_profile(&profile, draft.bytes, path);
    profile_free(&profile);
    os_unmap(bytes, PATH_MAX);
    return error;
}
