// Passes and returns values in every register class and carries errno in and out of a call. A naive
// hook clobbers one of them, often only on its first call or when a buffer fills.
//
// exit: 0
// calls: t_errno=20000 t_ints=20000 t_doubles=20000 t_long_double=20000 t_mixed=20000 t_large=20000
// calls: t_vector=20000 t_wide=20000 t_varargs=20000
#include <errno.h>
#include <stdarg.h>

#define NOINLINE __attribute__((noinline))

typedef float floats __attribute__((vector_size(16)));
struct mixed {
    long whole;
    double part;
};
struct large {
    long item[6];
};

NOINLINE int t_errno(void)
{
    int seen = errno;
    errno = ERANGE;
    return seen;
}

NOINLINE long t_ints(long a, int b, short c, char d, long e, long f, long g, long h)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

NOINLINE double t_doubles(double a, float b, double c, double d, double e, double f, double g,
                          double h, double i)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

NOINLINE long double t_long_double(long double a, long double b)
{
    return a - b;
}
NOINLINE struct mixed t_mixed(struct mixed m)
{
    return (struct mixed){m.whole + 1, m.part * 2};
}
NOINLINE struct large t_large(struct large l)
{
    return (struct large){{l.item[5], l.item[0]}};
}
NOINLINE floats t_vector(floats a, floats b)
{
    return a * b;
}
NOINLINE __int128 t_wide(__int128 a)
{
    return a * 3;
}

NOINLINE double t_varargs(int pairs, ...)
{
    double sum = 0;
    va_list args;
    va_start(args, pairs);
    while (pairs-- > 0) {
        int weight = va_arg(args, int);
        sum += weight * va_arg(args, double);
    }
    va_end(args);
    return sum;
}

int main(void)
{
    for (volatile int n = 0; n < 20000; n++) {
        errno = EDOM;
        if (t_errno() != EDOM || errno != ERANGE)
            return 1;
        if (t_ints(n, 2, 3, 4, 5, 6, 7, 8) != n + 203)
            return 2;
        if (t_doubles(n, 2, 3, 4, 5, 6, 7, 8, 9) != n + 284)
            return 3;
        if (t_long_double(0x1p60L + n, 0x1p60L) != n)
            return 4;
        struct mixed m = t_mixed((struct mixed){n, n + 0.25});
        if (m.whole != n + 1 || m.part != 2 * n + 0.5)
            return 5;
        struct large l = t_large((struct large){{n, 1, 2, 3, 4, -n}});
        if (l.item[0] != -n || l.item[1] != n || l.item[5] != 0)
            return 6;
        floats v = t_vector((floats){n, 2, 3, 4}, (floats){2, 3, 4, n});
        if (v[0] != 2 * n || v[1] != 6 || v[2] != 12 || v[3] != 4 * n)
            return 7;
        if (t_wide(((__int128)n << 64) + 1) != ((__int128)(3 * n) << 64) + 3)
            return 8;
        if (t_varargs(3, n, 0.5, 2, 1.5, 4, 0.25) != n * 0.5 + 4)
            return 9;
        if (errno != ERANGE)
            return 10;
    }
    return 0;
}
