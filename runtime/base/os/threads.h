/* Threads: who they are, starting one, how they are scheduled, and waiting on a word of memory. */
#ifndef TTRACE_OS_THREADS_H
#define TTRACE_OS_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OS_THREAD_NAME_SIZE = 16 };

/* 0 on failure. */
uint32_t os_thread_id(void);

bool os_thread_exists(uint32_t pid, uint32_t tid);

/* These are about the calling thread. */
void os_get_thread_name(char name[OS_THREAD_NAME_SIZE]);
void os_set_thread_name(const char *name);
bool os_is_real_time(void);

/* Asks to be woken on time, and to get a processor soon after, though never before a real-time
 * thread. Returns whether the kernel lets it
 * go ahead of others, as Linux does from 6.12. */
bool os_wake_promptly(void);

/* Starts a thread that libc does not know of, with every signal blocked, on memory that is zeroed
 * or has served such a thread before. Returns its id. *alive is not 0 until it has left that
 * memory. Unlike the rest of this folder, only a thread of libc's may call it. */
int os_start_thread(int (*function)(void *), char *memory, size_t size, uint32_t *alive);
void os_await_thread(const uint32_t *alive);

/* Sleeps while *word is `value`, for at most `timeout_ns`. May return early. */
void os_wait(const uint32_t *word, uint32_t value, uint64_t timeout_ns);
void os_wake(const uint32_t *word);

/* The kernel's side of a lock whose word is 0 or its holder's id. While a thread waits, the holder
 * runs with its priority. */
int os_lock_with_priority(uint32_t *word, uint64_t timeout_ns);
int os_unlock_with_priority(uint32_t *word);

#endif
