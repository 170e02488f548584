// Traced calls from constructors, static objects, atexit and destructors on both sides of main. A
// naive tracer is not ready for the first of them and has already shut down for the last.
//
// flags: -std=c++17
// exit: 0
// calls: t_first=1 t_construct=1 t_in_main=1 t_at_exit=1 t_destruct=1 t_last=1 t_note=6
// self_ms: t_first=50 t_construct=60 t_in_main=40 t_at_exit=70 t_destruct=80 t_last=50
#include "spin.h"
#include <cstdlib>
#include <cstring>
#include <unistd.h>

static char order[8];

void t_note(const char *step)
{
    std::strcat(order, step); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
}

__attribute__((constructor(101))) void t_first()
{
    spin_ms(50);
    t_note("1");
}

void t_construct()
{
    spin_ms(60);
    t_note("2");
}

void t_in_main()
{
    spin_ms(40);
    t_note("3");
}

void t_at_exit()
{
    spin_ms(70);
    t_note("4");
}

void t_destruct()
{
    spin_ms(80);
    t_note("5");
}

__attribute__((destructor(101))) void t_last()
{
    spin_ms(50);
    t_note("6");
    if (std::strcmp(order, "123456") != 0)
        _exit(1);
}

static struct Global {
    Global() { t_construct(); }
    ~Global() { t_destruct(); }
} global;

int main()
{
    t_in_main();
    return std::atexit(t_at_exit) == 0 ? 0 : 2;
}
