/* Reads the next few files on other threads while the caller works on one. Parsing JSON is most of
 * the work of any report. */
#ifndef TTRACE_READ_AHEAD_H
#define TTRACE_READ_AHEAD_H

#include "cli/input/files/input_file.h"
#include "cli/input/files/sources.h"

#include <pthread.h>

enum { READ_AHEAD_MOST = 8 };

/* Set the first two and zero the rest. */
struct read_ahead {
    struct sources *sources;
    bool with_events;
    size_t taken, started, width;
    struct reading {
        const char *path;
        bool with_events, on_thread, succeeded;
        pthread_t thread;
        struct profile profile;
        struct input_error error;
    } readings[READ_AHEAD_MOST];
};

/* input_file_read() of the next source, or the profile that it holds. It must be called for each of
 * them, unless the command exits. */
bool read_ahead_next(struct read_ahead *ahead, struct profile *profile, struct input_error *error);

#endif
