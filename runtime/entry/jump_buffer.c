#include "runtime/entry/jump_buffer.h"

#if defined(__x86_64__) && defined(__GLIBC__)

#include <setjmp.h>
#include <stdbool.h>

enum { FRAME_POINTER = 1, STACK_POINTER = 6, ROTATION = 17, LARGEST_FRAME = 4096 };

static uint64_t guard;
static bool is_known;

/* glibc xors a saved pointer with its secret guard, and rotates it. */
static uint64_t unrotated(const void *buffer, int slot)
{
    uint64_t saved = ((const uint64_t *)buffer)[slot];
    return saved >> ROTATION | saved << (64 - ROTATION);
}

/* Where glibc keeps the guard differs between its releases. But this function knows its own frame
 * pointer, which gives the guard away. Its stack pointer then shows whether all this still holds.
 * Where a sanitizer stands in front of setjmp(), it jumps on with the registers unchanged. */
void jump_buffer_set_up(void)
{
    jmp_buf buffer;

    (void)_setjmp(buffer);

    uint64_t frame = (uint64_t)__builtin_frame_address(0);
    guard = unrotated(buffer, FRAME_POINTER) ^ frame;
    is_known = frame - (unrotated(buffer, STACK_POINTER) ^ guard) < LARGEST_FRAME;
}

uint64_t jump_buffer_stack_pointer(const void *buffer)
{
    return is_known ? unrotated(buffer, STACK_POINTER) ^ guard : 0;
}

#else

void jump_buffer_set_up(void) {}

uint64_t jump_buffer_stack_pointer(const void *buffer)
{
    (void)buffer;
    return 0;
}

#endif
