/* Hooks inside OpenMP regions, whose variables each thread must have to itself. */
#include <setjmp.h>
#include <ttrace.h>

/* calls: t_regions = 1
 * calls: iteration = 8 */
static int t_regions(void)
{
    int landed = 0;

#pragma omp parallel for default(none) reduction(+ : landed) num_threads(2)
    for (int i = 0; i < 8; i++) {
        TTRACE_SCOPE("iteration");
        jmp_buf buffer;

        if (!setjmp(buffer))
            longjmp(buffer, 1);
        landed++;
    }
    return landed;
}

int main(void)
{
    return t_regions() != 8;
}
