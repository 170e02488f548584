/* Rank N takes N + 1 steps, and then all wait for the slowest. */
#include <mpi.h>
#include <time.h>
#include <ttrace.h>

TTRACE_IN("solver") static void step(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

TTRACE_IN("waiting") static void meet(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int count = 0; count <= rank; count++)
        step();
    meet();
    MPI_Finalize();
    return 0;
}
