// A traced allocator that holds its lock across fork(), as jemalloc does.
#include "scenario.h"

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(16) char heap[16 << 20];
static size_t used;

size_t *t_carve(size_t size)
{
    size_t *block = (size_t *)(heap + used) + 2;

    used += 16 + (size + 15) / 16 * 16;
    CHECK(used < sizeof heap);
    block[-1] = size;
    return block;
}

void *calloc(size_t count, size_t size)
{
    pthread_mutex_lock(&heap_lock);
    void *block = t_carve(count * size);
    pthread_mutex_unlock(&heap_lock);
    return block;
}

void *malloc(size_t size)
{
    return calloc(1, size);
}

void *realloc(void *old, size_t size)
{
    size_t old_size = old ? ((size_t *)old)[-1] : 0;
    void *block = calloc(1, size);

    return old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

void free(void *block)
{
    (void)block;
}

void t_lock(void)
{
    pthread_mutex_lock(&heap_lock);
    tell(__func__, 1, -1);
}

void t_unlock(void)
{
    tell(__func__, 1, -1);
    pthread_mutex_unlock(&heap_lock);
}

// Before the runtime's handlers are added, so that these run closer to the fork.
static void guard_forks(void)
{
    pthread_atfork(t_lock, t_unlock, t_unlock);
}

__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = guard_forks;

static void *allocate(void *unused)
{
    static void *volatile block;

    for (int count = 0; count < 1000; count++)
        block = malloc(8);
    return block ? unused : NULL;
}

void t_child(void)
{
    WORK();
}

SCENARIO(allocator_with_fork_handlers)
{
    for (int round = 0; round < 3; round++) {
        pthread_t thread = start_thread(allocate, NULL);
        pid_t child = fork();

        if (!child) {
            allocate(NULL);
            t_child();
            exit(STATUS);
        }
        await_child(child);
        pthread_join(thread, NULL);
    }
    tell("t_carve", -1, -1);
}
