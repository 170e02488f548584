/* Reading a jmp_buf of glibc's. */
#ifndef TTRACE_JUMP_BUFFER_H
#define TTRACE_JUMP_BUFFER_H

#include <stdint.h>

/* Once, at the runtime's start. */
void jump_buffer_set_up(void);

/* The stack pointer that longjmp() will restore, or 0 if that cannot be told. */
uint64_t jump_buffer_stack_pointer(const void *buffer);

#endif
