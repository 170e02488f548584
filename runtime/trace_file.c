#include "trace_file.h"

#include "clock.h"
#include "common/recording/recording_reader.h"
#include "common/trace/trace_writer.h"
#include "image.h"
#include "os.h"
#include "output.h"
#include "profiler.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>

static void update_threads(void)
{
    size_t count;
    struct profiler *const *live = profiler_live(&count);

    while (count-- > 0) {
        struct profiler *profiler = live[count];

        if (profiler->inherited)
            profiler_attach(profiler);
        if (!profiler_reap(profiler))
            profiler_refresh_name(profiler);
    }
    /* The last thread calls exit() after its own destructors. */
    if (this_profiler->gate && this_profiler->thread->ended)
        this_profiler->thread->last = clock_now();
}

static int read_recording(struct profile *profile)
{
    struct hold hold;
    uint32_t format;

    if (!lock_enter(&hold))
        return EDEADLK;
    if (!store_open()) {
        lock_leave(&hold);
        return store_error();
    }
    update_threads();
    clock_calibrate();

    struct recording_source source = {store.header, store.header->size,
                                      os_clock_ns(CLOCK_MONOTONIC) | 1, true};
    enum recording_status status = recording_read(&source, profile, &format);
    lock_leave(&hold);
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
    /* The file system's own clock is too coarse to tell output.c which run this is from. */
    struct timespec now = os_timespec(os_clock_ns(CLOCK_REALTIME)), times[] = {now, now};
    OS(utimensat, fd, NULL, times, 0);

    int close_error = (int)-OS(close, fd);
    if (!error)
        error = close_error ? close_error : (int)-OS(renameat, AT_FDCWD, draft, AT_FDCWD, path);
    if (error)
        OS(unlinkat, AT_FDCWD, draft, 0);
    return error;
}

/* exit() may be called on a small stack, such as a signal handler's, so the name is not kept there.
 */
int trace_file_write(const char *path)
{
    int error = output_check(path);
    char *bytes = error ? NULL : os_map(PATH_MAX);
    if (!bytes)
        return error ? error : ENOMEM;

    struct text draft = text_start(bytes, PATH_MAX);
    struct profile profile = {0};

    error = name_draft(&draft, path) ? read_recording(&profile) : ENAMETOOLONG;
    if (!error)
        error = write_profile(&profile, draft.bytes, path);
    profile_free(&profile);
    OS(munmap, bytes, PATH_MAX);
    return error;
}
