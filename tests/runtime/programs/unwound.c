// The part of unwinding.cc that is C, and so is built without clean-ups.
#define OWN_MAIN
#include "scenario.h"

void t_in_c(void (*body)(void))
{
    WORK();
    body();
    MORE_WORK();
}
