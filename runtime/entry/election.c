#include "runtime/entry/election.h"

#include <link.h>
#include <string.h>

#define NOTE_NAME "ttrace"

__attribute__((used)) const struct runtime *election_result;

/* The note says where `election_result` is. A distance needs no relocation at run time. */
struct note {
    ElfW(Nhdr) head;
    char name[8];
    int32_t distance;
};

__asm__(".pushsection .note.ttrace, \"a\", %note\n"
        ".balign 4\n"
        ".long 7, 4, 1\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".balign 4\n"
        ".long election_result - .\n"
        ".popsection\n");

static const struct runtime *result_in(const struct note *note)
{
    if (note->head.n_type != 1 || note->head.n_namesz != sizeof NOTE_NAME ||
        memcmp(note->name, NOTE_NAME, sizeof NOTE_NAME) != 0)
        return NULL;

    const void *result = (const char *)&note->distance + note->distance;
    return __atomic_load_n((const struct runtime *const *)result, __ATOMIC_ACQUIRE);
}

static const struct runtime *search_segment(const char *start, const ElfW(Phdr) * segment)
{
    const struct runtime *winner = NULL;
    size_t padding = segment->p_align == 8 ? 7 : 3;

    for (size_t at = 0; !winner && at + sizeof(struct note) <= segment->p_memsz;) {
        const struct note *note = (const struct note *)(start + at);

        winner = result_in(note);
        at = (at + sizeof note->head + note->head.n_namesz + padding) & ~padding;
        at = (at + note->head.n_descsz + padding) & ~padding;
    }
    return winner;
}

static int search_module(struct dl_phdr_info *module, size_t size, void *found)
{
    const struct runtime **winner = found;

    (void)size;
    for (size_t at = 0; at < module->dlpi_phnum && !*winner; at++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[at];

        if (segment->p_type == PT_NOTE)
            *winner = search_segment((const char *)module->dlpi_addr + segment->p_vaddr, segment);
    }
    return *winner != NULL;
}

const struct runtime *election_winner(const struct runtime *own)
{
    const struct runtime *winner = __atomic_load_n(&election_result, __ATOMIC_ACQUIRE);

    if (!winner) {
        if (!dl_iterate_phdr(search_module, &winner))
            winner = own;
        __atomic_store_n(&election_result, winner, __ATOMIC_RELEASE);
    }
    return winner;
}
