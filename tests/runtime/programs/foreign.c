#include "foreign.h"

#include <unistd.h>

jmp_buf foreign_landing;

void foreign_try(void (*body)(void))
{
    if (!setjmp(foreign_landing))
        body();
}

void foreign_jump(jmp_buf landing)
{
    longjmp(landing, 1);
}

void foreign_call(void (*body)(void))
{
    body();
    __asm__ volatile(""); // keeps the frame
}

int foreign_setuid(unsigned user)
{
    return setuid(user);
}
