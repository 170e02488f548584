/* Call paths that other threads can go on from.
 *
 * An origin is a number for a path of the call tree and for the word at its end. Equal ones share a
 * number, which is good on any thread and in a forked child. A thread that works for an origin gets
 * that path's nodes in its own tree, with no calls, and opens one scope at its end. */
#ifndef TTRACE_ORIGIN_H
#define TTRACE_ORIGIN_H

#include "runtime/profiler/profiler.h"

enum { ORIGIN_BITS = 22 };

/* Where the thread is now; 0 if there is no room. */
uint32_t origin_here(struct profiler *profiler);

struct origin {
    uint32_t scope; /* in place of a site, it opens the origin's innermost scope; 0 if none */
    uint32_t site, context; /* the word there */
};

/* For a number that was kept in the program's memory, and so may be any. */
struct origin origin_of(uint32_t number);

/* What opens a task of that site, called from that origin; the site itself if there is no such
 * origin, or no room. */
uint32_t origin_task_site(uint32_t number, uint32_t site);

/* tree_scope_node() for what those two give in place of a site. The node may be the root. */
recording_ref origin_node(struct profiler *profiler, recording_ref parent, uint32_t site,
                          uint32_t context);

#endif
