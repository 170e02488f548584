// The program brings its own traced allocator, which is not reentrant and also serves libc. A naive
// tracer allocates inside a hook and so recurses into the allocator or into itself.
//
// flags: -pthread -fno-builtin
// exit: 0
// calls: t_marked=2000 t_phase=1
// more: t_allocate t_resize t_release
// self_ms: t_phase=60
#include "spin.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER = 16, MARKED_SIZE = 1237 };

static _Alignas(HEADER) char arena[128 << 20]; // Never reused, so blocks start out zeroed.
static size_t used;
static _Thread_local volatile int inside;

void t_marked(void) {}
void t_release(void *block)
{
    (void)block;
}
void t_phase(void)
{
    spin_ms(60);
}

void *t_allocate(size_t size)
{
    if (size > sizeof arena)
        return NULL;
    size_t span = (size + 2 * HEADER - 1) / HEADER * HEADER;
    size_t end = __atomic_add_fetch(&used, span, __ATOMIC_RELAXED);
    if (end > sizeof arena)
        return NULL;
    if (size == MARKED_SIZE)
        t_marked();
    memcpy(arena + end - span, &size, sizeof size);
    return arena + end - span + HEADER;
}

void *t_resize(char *old, size_t size)
{
    size_t old_size = 0;
    char *block = t_allocate(size);
    if (!old || !block)
        return block;
    memcpy(&old_size, old - HEADER, sizeof old_size);
    return memcpy(block, old, old_size < size ? old_size : size);
}

static void enter(void)
{
    if (inside++)
        _exit(9);
}
static void *leave(void *result)
{
    inside--;
    return result;
}

void *malloc(size_t size)
{
    enter();
    return leave(t_allocate(size));
}
void *calloc(size_t count, size_t size)
{
    enter();
    return leave(t_allocate(count * size));
}
void *realloc(void *old, size_t size)
{
    enter();
    return leave(t_resize(old, size));
}
void free(void *block)
{
    enter();
    t_release(block);
    leave(NULL);
}

static void *churn(void *text)
{
    for (int i = 0; i < 1000; i++) {
        char *volatile copy = strdup(text);
        copy = realloc(copy, MARKED_SIZE);
        if (!copy || strcmp(copy, text) != 0)
            _exit(1);
        free(copy);
    }
    return NULL;
}

int main(void)
{
    pthread_t thread;
    churn("first");
    t_phase();
    return pthread_create(&thread, NULL, churn, "second") || pthread_join(thread, NULL);
}
