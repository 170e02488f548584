/* Draws pictures of the Mandelbrot set, and is here to be traced: see docs/threads.md. An OpenMP
 * loop draws each picture, and a pool of one thread packs the large and the small copy of it. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <ttrace.h>
#include <unistd.h>

enum { SIZE = 1024, PICTURES = 8, MOST_STEPS = 255 };

/* ---- The pool, whose queue is a pipe ---- */

struct job {
    ttrace_origin origin;
    const unsigned char *pixels;
    size_t stride;
};

static int queue[2];
static unsigned checksum;

static void submit(const unsigned char *pixels, size_t stride)
{
    struct job job = {ttrace_here(), pixels, stride};

    if (write(queue[1], &job, sizeof job) != sizeof job)
        exit(1);
}

static void pack(const struct job *job)
{
    for (size_t at = 0; at < (size_t)SIZE * SIZE; at += job->stride) {
        checksum ^= job->pixels[at];
        for (int bit = 0; bit < 16; bit++)
            checksum = checksum >> 1 ^ (checksum & 1) * 0xedb88320;
    }
}

static void *work(void *unused)
{
    ttrace_thread_name("packer");
    for (struct job job; read(queue[0], &job, sizeof job) == sizeof job;) {
        TTRACE_SCOPE_FROM(job.origin, "job");
        pack(&job);
    }
    return unused;
}

/* ---- The phases ---- */

static unsigned char steps_to_escape(double real, double imaginary)
{
    int steps = 0;

    for (double x = 0, y = 0; x * x + y * y < 4 && steps < MOST_STEPS; steps++) {
        double next = x * x - y * y + real;

        y = 2 * x * y + imaginary;
        x = next;
    }
    return (unsigned char)steps;
}

/* The upper rows hold most of the set, and take longest. */
static void draw(unsigned char *pixels, double left)
{
#pragma omp parallel for schedule(runtime)
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            pixels[row * SIZE + column] =
                steps_to_escape(left + 2.0 * column / SIZE, 1.0 * row / SIZE);
}

static void publish(const unsigned char *pixels)
{
    submit(pixels, 1);
}

static void preview(const unsigned char *pixels)
{
    submit(pixels, 4);
}

int main(void)
{
    static unsigned char pictures[PICTURES][SIZE * SIZE];
    pthread_t packer;

    if (pipe(queue) || pthread_create(&packer, NULL, work, NULL))
        return 1;
    for (int at = 0; at < PICTURES; at++)
        draw(pictures[at], -1.5 - at / 20.0);
    for (int at = 0; at < PICTURES; at++) {
        publish(pictures[at]);
        preview(pictures[at]);
    }
    close(queue[1]);
    pthread_join(packer, NULL);
    printf("drew %d pictures, with the checksum %08x\n", PICTURES, checksum);
    return 0;
}
