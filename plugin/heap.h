/* Memory for the plugin's C code. A compiler cannot go on without it, so none of these fails. */
#ifndef TTRACE_HEAP_H
#define TTRACE_HEAP_H

void out_of_memory(void) __attribute__((noreturn));

/* Returns what an allocating function returned, or ends the compiler if that is NULL. */
void *must_have(void *allocation) __attribute__((returns_nonnull));

/* As asprintf(). The caller frees it. */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#endif
