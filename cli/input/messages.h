/* What the command says on stderr while it reads its input. */
#ifndef TTRACE_INPUT_MESSAGES_H
#define TTRACE_INPUT_MESSAGES_H

#include <stddef.h>

/* "ttrace: " and one line, in which paths and names are made safe for a terminal. */
__attribute__((format(printf, 1, 2))) void input_warn(const char *format, ...);

/* The same, and exits with status 2. */
__attribute__((noreturn, format(printf, 1, 2))) void input_exit(const char *format, ...);

/* On a terminal, shows that trace `index` of `count` is being read, until the next message or
 * progress_hide(). */
void progress_show(size_t index, size_t count);
void progress_hide(void);

#endif
