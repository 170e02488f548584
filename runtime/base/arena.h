/* The runtime's private memory. It comes from mmap and is never given back, so a pointer that a
 * hook or a signal handler still holds stays good. */
#ifndef TTRACE_ARENA_H
#define TTRACE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

struct arena {
    char *next;
    size_t left;
    bool wiped; /* a forked child finds its blocks zeroed, and has to start the arena again */
};

/* For what a forked child inherits. */
extern struct arena lasting_arena;

/* Zeroed, and aligned to 64 if the size is a multiple of that, else to 8. NULL, after one message,
 * if there is no memory. Needs the lock. */
void *arena_take(struct arena *arena, size_t size);

#endif
