/* What the environment asks of the runtime. */
#ifndef TTRACE_SETTINGS_H
#define TTRACE_SETTINGS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define SETTINGS_DEFAULT_OUTPUT "ttrace-%n-%p.json"

enum mode { MODE_ON, MODE_PAUSED, MODE_OFF };
enum signal_use { SIGNAL_AUTO, SIGNAL_ALWAYS, SIGNAL_NEVER };

struct settings {
    enum mode mode;
    enum signal_use signal;
    bool always_sample; /* with timed functions alone too */
    uint64_t granularity_ns, buffer_bytes;
    int32_t rank;          /* in an MPI job, or -1 */
    char output[PATH_MAX]; /* its % signs are all valid */
};

extern struct settings settings;

/* A bad value gets a message and the default. A setuid program is off. Needs the lock. */
void settings_read(void);

#endif
