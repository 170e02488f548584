/* How to get from a frame's registers to its caller's, at one place in the code. libdw reads that
 * from the binary's call frame information. Its own unwinder does so anew for every frame, which is
 * too slow to keep up with a running program; a rule is read once and kept. */
#ifndef TTRACE_UNWIND_RULE_H
#define TTRACE_UNWIND_RULE_H

#include "cli/input/perf/perf_record.h"

#include <elfutils/libdw.h>

/* As DWARF numbers them. */
#ifdef __aarch64__
enum { FRAME_POINTER = 29, STACK_POINTER = 31, INSTRUCTION_POINTER = 32, REGISTER_COUNT };
#else
enum { FRAME_POINTER = 6, STACK_POINTER = 7, INSTRUCTION_POINTER = 16, REGISTER_COUNT };
#endif

/* A frame of a sampled thread. */
struct frame_state {
    uint64_t registers[REGISTER_COUNT];
    uint64_t stack_address; /* of the first byte of `stack` */
    const uint8_t *stack;
    size_t stack_size;
};

/* The innermost frame of a STACK_COPY sample. */
struct frame_state frame_state_of(const struct perf_record *record);

struct unwind_rule {
    bool is_outermost; /* there is no caller */
    bool is_signal;    /* the caller was interrupted, and made no call */
    int return_register;
    size_t count;
    struct register_rule *registers; /* the frame's address first; NULL if there is no rule */
};

/* `information` may be NULL. */
struct unwind_rule unwind_rule_read(Dwarf_CFI *information, uint64_t address);
void unwind_rule_free(struct unwind_rule *rule);

/* Makes the frame its caller's. Where there is no rule, it follows the frame pointer. False if that
 * needs more than the stack's copy has. */
bool unwind_rule_apply(const struct unwind_rule *rule, struct frame_state *frame);

#endif
