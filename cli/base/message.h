/* What the command says on stderr. */
#ifndef TTRACE_MESSAGE_H
#define TTRACE_MESSAGE_H

#include <stddef.h>

/* "ttrace: " and one line, all of which is made safe for a terminal. %m is errno's text. */
__attribute__((format(printf, 1, 2))) void message_warn(const char *format, ...);

/* As message_warn(), and exits with command_error_status. */
__attribute__((noreturn, format(printf, 1, 2))) void message_exit(const char *format, ...);

/* On a terminal, shows that trace `index` of `count` is being read, until the next message or
 * progress_hide(). */
void progress_show(size_t index, size_t count);
void progress_hide(void);

#endif
