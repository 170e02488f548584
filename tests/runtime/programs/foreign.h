// Code that is built without the plugin, as a library of the system's would be.
#ifndef FOREIGN_H
#define FOREIGN_H

#include <setjmp.h>

#ifdef __cplusplus
extern "C" {
#endif

extern jmp_buf foreign_landing;

// Calls `body`, which may leave by a jump to foreign_landing.
void foreign_try(void (*body)(void));
void foreign_jump(jmp_buf landing);
void foreign_call(void (*body)(void));
int foreign_setuid(unsigned user);

#ifdef __cplusplus
}
#endif

#endif
