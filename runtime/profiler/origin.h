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

/* For a number that was kept in the program's memory, and so may be any. */
bool origin_exists(uint32_t origin);

/* The word's site and context there. */
struct ttrace_word origin_word(uint32_t origin);

/* These give what scope_open() and the hooks take in place of a site. The first goes on in the
 * origin's own innermost scope. The second is a task of that site, called from there; it is just
 * the site if there is no room. */
uint32_t origin_site(uint32_t origin);
uint32_t origin_task_site(uint32_t origin, uint32_t site);

/* tree_scope_node() for such a site. The node may be the root. */
recording_ref origin_node(struct profiler *profiler, recording_ref parent, uint32_t site,
                          uint32_t context);

#endif
