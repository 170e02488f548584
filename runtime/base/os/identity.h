/* Which process and machine this is, and what rights a thread has. */
#ifndef TTRACE_OS_IDENTITY_H
#define TTRACE_OS_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/utsname.h>

/* 0 on failure. */
uint32_t os_process_id(void);
uint64_t os_random(void);

void os_system(struct utsname *system);

/* The capabilities that a thread is permitted, or all if that is not known. 0 is the caller. */
uint64_t os_capabilities(uint32_t tid);

/* Gives the calling thread alone another's capabilities. */
void os_copy_capabilities(uint32_t tid);

/* Gives the calling thread alone these real, effective and saved ids, and no other groups. */
bool os_take_ids(const uint64_t users[3], const uint64_t groups[3]);

#endif
