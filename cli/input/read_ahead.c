#include "cli/input/read_ahead.h"

#include <sched.h>
#include <sys/stat.h>

/* Larger files wait their turn, so that no two large profiles are in memory at once. */
enum { LARGEST_BYTES = 16 << 20 };

static size_t width_for(size_t file_count)
{
    cpu_set_t cores;
    size_t count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (size_t)CPU_COUNT(&cores);

    if (count == 1 || file_count == 1)
        return 1;
    /* One more than the cores keeps them busy while the oldest file is waited for. */
    return count < READ_AHEAD_MOST ? count + 1 : READ_AHEAD_MOST;
}

static void *read_file(void *context)
{
    struct reading *reading = context;
    reading->succeeded =
        input_file_read(reading->path, reading->with_events, &reading->profile, &reading->error);
    return NULL;
}

static bool is_small_file(const char *path)
{
    struct stat file;
    return !stat(path, &file) && S_ISREG(file.st_mode) && file.st_size <= LARGEST_BYTES;
}

static void start(struct read_ahead *ahead)
{
    struct reading *reading = &ahead->readings[ahead->started % ahead->width];
    struct source *source = &ahead->sources->items[ahead->started++];

    *reading = (struct reading){.path = source->path,
                                .with_events = ahead->with_events,
                                .succeeded = source->held.process_count > 0,
                                .profile = source->held};
    source->held = (struct profile){0};
    reading->on_thread = !reading->succeeded && ahead->width > 1 && is_small_file(reading->path) &&
                         !pthread_create(&reading->thread, NULL, read_file, reading);
}

bool read_ahead_next(struct read_ahead *ahead, struct profile *profile, struct input_error *error)
{
    if (!ahead->width)
        ahead->width = width_for(ahead->sources->count);
    while (ahead->started < ahead->sources->count && ahead->started < ahead->taken + ahead->width)
        start(ahead);

    struct reading *reading = &ahead->readings[ahead->taken++ % ahead->width];
    if (reading->on_thread)
        pthread_join(reading->thread, NULL);
    else if (!reading->succeeded)
        read_file(reading);
    *profile = reading->profile;
    *error = reading->error;
    return reading->succeeded;
}
