// A library with traced code in its constructor and destructor too.
#define OWN_MAIN
#include "scenario.h"

__attribute__((constructor)) static void t_construct(void)
{
    WORK();
}

void t_library(void)
{
    WORK();
}

__attribute__((destructor)) static void t_destruct(void)
{
    WORK();
}
