/* The runtime's lines on stderr. They are queued under the lock and written by the next of the
 * program's threads to leave it: the sampler has no stderr, and a write may block. */
#ifndef TTRACE_MESSAGE_H
#define TTRACE_MESSAGE_H

#include "common/profile/profile.h"

/* Queues "ttrace: " and the parts as one line, with control characters made harmless. */
#define MESSAGE(...) message_parts((const char *const[]){__VA_ARGS__, NULL})
void message_parts(const char *const *parts);

/* "ttrace: WHAT PATH: REASON; OUTCOME", once for each errno value. `path` may be NULL. */
void message_fault(int error, const char *what, const char *path, const char *outcome);

/* Says that a cap was reached, once for each kind of loss. */
void message_cap(enum profile_loss loss, const char *text);

/* Needs no lock. */
void message_flush(void);

/* In a forked child: drops the lines that are the parent's to write. */
void message_forget(void);

#endif
