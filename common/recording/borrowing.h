/* Ten thousand requests with a detail each, or as many short threads, have one sample each or none.
 * Such a holder keeps its own proportions as far as it has samples, and borrows the rest from its
 * *group*: the same scope's other details, names and threads; or for a root, its namesakes' roots.
 * Where there are samples enough, a group has only threads that started one after the other, so
 * that no window gets what threads did at another time.
 */
#ifndef TTRACE_BORROWING_H
#define TTRACE_BORROWING_H

#include "common/base/record_set.h"
#include "common/recording/snapshot.h"

/* What a sample caught a holder's thread at. */
struct doing {
    recording_ref site, category, caller; /* of a sampled function; all 0 for the holder itself */
    uint32_t waits;
    recording_ref wait;
};

struct doing doing_of(const struct snapshot *snapshot, const struct tally *tally);

struct borrowing {
    struct record_set families, groups, parts;
};

/* Sets each holder's `group`. */
void borrowing_prepare(struct borrowing *borrowing, struct snapshot *snapshot,
                       struct recording_access *access);
void borrowing_free(struct borrowing *borrowing);

/* How much of a holder's time, from 0 to 1, goes by its own samples. */
double borrowing_own_share(const struct tally *holder, const struct recording_access *access);

/* How sure a loan is: the group's samples, and all the time that they have to speak for. */
struct loan_terms {
    double samples, group_ns;
};

typedef void borrower(void *context, const struct doing *doing, double ns);

/* Divides `ns` of a holder's time as its group's samples say. False if the group has none. */
bool borrowing_lend(struct borrowing *borrowing, const struct tally *holder, double ns,
                    borrower *take, void *context);
struct loan_terms borrowing_terms(const struct borrowing *borrowing, const struct tally *holder);

/* How many holders are alike, and so may err alike. */
uint32_t borrowing_family_size(const struct borrowing *borrowing, const struct tally *holder);

/* A worker of a large pool may have samples of its waiting, and none of its work. This divides `ns`
 * of CPU time as the samples of all holders like it say, and returns what they cannot speak for. */
typedef void cpu_borrower(void *context, const struct doing *doing, double ns, double variance);
double borrowing_lend_cpu(const struct borrowing *borrowing, const struct tally *holder, double ns,
                          cpu_borrower *take, void *context);

#endif
