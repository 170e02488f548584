/* The runtime's own, hidden copies of what compilers and common/ expect of libc. A sanitizer
 * intercepts libc's: it would report races on memory whose locking it cannot see, and would crash
 * on the sampler's thread. The program may also have replaced them with traced ones. */
#include <stddef.h>
#include <stdint.h>

typedef uint64_t __attribute__((may_alias, aligned(1))) unaligned_word;

void *memmove(void *target, const void *source, size_t size)
{
    char *to = target;
    const char *from = source;

    if ((uintptr_t)to - (uintptr_t)from < size) {
        while (size--)
            to[size] = from[size];
        return target;
    }
    for (; size >= 8; size -= 8, to += 8, from += 8)
        *(unaligned_word *)to = *(const unaligned_word *)from;
    while (size--)
        *to++ = *from++;
    return target;
}

void *memcpy(void *target, const void *source, size_t size) __attribute__((alias("memmove")));

void *memset(void *target, int byte, size_t size)
{
    char *to = target;

    for (; size >= 8; size -= 8, to += 8)
        *(unaligned_word *)to = (unsigned char)byte * 0x0101010101010101ULL;
    while (size--)
        *to++ = (char)byte;
    return target;
}

int memcmp(const void *left, const void *right, size_t size)
{
    const unsigned char *a = left, *b = right;

    for (; size >= 8 && *(const unaligned_word *)a == *(const unaligned_word *)b; size -= 8)
        a += 8, b += 8;
    for (; size; size--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;

    while (text[length])
        length++;
    return length;
}
