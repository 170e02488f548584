#include "cli/input/perf/call_target.h"

#include <string.h>

/* A direct call gives an address. An imported function is reached through a slot that the loader
 * fills in, either by the call itself or by a stub that the linker wrote. Each is 0 if not known.
 */
struct destination {
    uint64_t address, slot;
};

#ifdef __aarch64__

static int64_t signed_bits(uint32_t value, int count)
{
    return (int64_t)((uint64_t)value << (64 - count)) >> (64 - count);
}

static struct destination decode_call(const struct binary *binary, uint64_t return_address)
{
    uint32_t code = 0;

    binary_read(binary, return_address - 4, &code, sizeof code);
    if (code >> 26 != 0x25) /* bl */
        return (struct destination){0};
    return (struct destination){.address = return_address - 4 + 4 * signed_bits(code, 26)};
}

static uint64_t slot_of_stub(const struct binary *binary, uint64_t address)
{
    uint32_t code[3] = {0};

    binary_read(binary, address, code, sizeof code);

    size_t at = code[0] == 0xd503245f; /* bti c */
    uint32_t page = code[at], load = code[at + 1];
    if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return 0; /* It is not "adrp x16, PAGE; ldr x17, [x16, OFFSET]". */

    int64_t pages = signed_bits((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3), 21);
    return ((address + 4 * at) & ~0xfffULL) + pages * 4096 + (load >> 10 & 0xfff) * 8;
}

#else

/* The address that an instruction's last four bytes give, relative to its end. */
static uint64_t relative_to(const uint8_t *end, uint64_t end_address)
{
    int32_t distance;

    memcpy(&distance, end - sizeof distance, sizeof distance);
    return end_address + distance;
}

static struct destination decode_call(const struct binary *binary, uint64_t return_address)
{
    uint8_t code[6] = {0};

    binary_read(binary, return_address - sizeof code, code, sizeof code);

    uint64_t operand = relative_to(code + sizeof code, return_address);
    if (code[0] == 0xff && code[1] == 0x15) /* call *SLOT(%rip) */
        return (struct destination){.slot = operand};
    return (struct destination){.address = code[1] == 0xe8 ? operand : 0};
}

static uint64_t slot_of_stub(const struct binary *binary, uint64_t address)
{
    uint8_t code[20] = {0};
    size_t at = 0;

    binary_read(binary, address, code, sizeof code);
    at += !memcmp(code + at, "\xf3\x0f\x1e\xfa", 4) ? 4 : 0; /* endbr64 */
    at += !memcmp(code + at, "\x41\xbb", 2) ? 6 : 0;         /* mov $INDEX, %r11d */
    at += code[at] == 0xf2;                                  /* bnd */
    if (code[at] != 0xff || code[at + 1] != 0x25)            /* jmp *SLOT(%rip) */
        return 0;
    return relative_to(code + at + 6, address + at + 6);
}

#endif

/* Other bytes may look like a call, but hardly like one of a function's very start. */
struct call_target call_target_before(const struct binary *binary, const struct symbols *symbols,
                                      uint64_t return_address)
{
    struct destination destination = decode_call(binary, return_address);

    if (destination.address) {
        const struct symbol *function = symbols_function_at(symbols, destination.address);

        /* mold gives its stubs symbols, such as "memcpy$plt". */
        if (function && function->start == destination.address && !strstr(function->name, "$plt"))
            return (struct call_target){.function = function};
        destination.slot = slot_of_stub(binary, destination.address);
    }

    const struct relocation *relocation = symbols_relocation_at(symbols, destination.slot);
    return (struct call_target){.imported = relocation ? relocation->name : NULL};
}
