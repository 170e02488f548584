/* A process can have several copies of the runtime: libttrace.so, and libttrace.a in the program or
 * in any library. The first that is called serves them all. They find each other through an ELF
 * note, since a program exports nothing and a library may be loaded with RTLD_LOCAL. */
#ifndef TTRACE_ELECTION_H
#define TTRACE_ELECTION_H

#include "common/abi/abi.h"

/* The copies may be of different releases, so this can only grow. */
struct runtime {
    uint64_t size;
    void (*enroll)(const struct ttrace_unit *unit, struct ttrace_word *program_word);
    const struct ttrace_module *(*linked_module)(void);
};

/* The copy that serves this process: `own`, unless another does already. First called from a
 * constructor, so the loader keeps two copies from running for it at once. */
const struct runtime *election_winner(const struct runtime *own);

#endif
