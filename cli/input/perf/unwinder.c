#include "cli/input/perf/unwinder.h"

#include "cli/base/allocate.h"
#include "cli/input/perf/unwind_rule.h"

#include <stdlib.h>
#include <string.h>

/* A binary's call frame information. */
struct frame_tables {
    uint32_t key; /* the binary */
    Dwarf_CFI *for_exceptions;
    Dwarf *debug; /* only where the compiler wrote its tables for debuggers alone */
};

struct known_rule {
    struct code_place key;
    bool is_read;
    struct unwind_rule rule;
};

struct unwinder {
    struct binaries *binaries;
    struct record_set tables, rules;
    struct stack stack;
};

struct unwinder *unwinder_create(struct binaries *binaries)
{
    struct unwinder *unwinder = allocate(1, sizeof *unwinder);

    unwinder->binaries = binaries;
    unwinder->tables = RECORD_SET(struct frame_tables);
    unwinder->rules = RECORD_SET(struct known_rule);
    return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
    struct frame_tables *tables = unwinder->tables.records;
    struct known_rule *rules = unwinder->rules.records;

    for (size_t index = 0; index < unwinder->tables.count; index++) {
        dwarf_cfi_end(tables[index].for_exceptions);
        dwarf_end(tables[index].debug);
    }
    for (size_t index = 0; index < unwinder->rules.count; index++)
        unwind_rule_free(&rules[index].rule);
    record_set_free(&unwinder->tables);
    record_set_free(&unwinder->rules);
    free(unwinder);
}

static bool has_section(Elf *elf, const char *name)
{
    size_t names;
    GElf_Shdr header;

    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *its_name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;

        if (its_name && !strcmp(its_name, name))
            return true;
    }
    return false;
}

static const struct frame_tables *tables_of(struct unwinder *unwinder, uint32_t binary)
{
    struct frame_tables *tables = record_set_find(&unwinder->tables, &binary);
    Elf *elf = unwinder->binaries->items[binary].elf;

    if (tables)
        return tables;
    tables = allocated(record_set_get(&unwinder->tables, &binary));
    tables->for_exceptions = dwarf_getcfi_elf(elf);
    if (has_section(elf, ".debug_frame"))
        tables->debug = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    return tables;
}

static struct unwind_rule read_rule(struct unwinder *unwinder, struct code_place place)
{
    const struct frame_tables *tables = tables_of(unwinder, place.binary);
    const struct binary *binary = &unwinder->binaries->items[place.binary];
    struct unwind_rule rule = unwind_rule_read(tables->for_exceptions, place.address);

    if (!rule.count && tables->debug)
        rule = unwind_rule_read(dwarf_getcfi(tables->debug), place.address);
    if (rule.count)
        return rule;

    /* Two outermost frames have no rule that says so: the loader's first, and that of a fiber,
     * whose return address makecontext() points at the very start of a function. */
    struct unwind_rule next = unwind_rule_read(tables->for_exceptions, place.address + 1);
    rule.is_outermost = binary_is_at_entry(binary, place.address) ||
                        (binary->is_glibc && place.is_call && next.count);
    unwind_rule_free(&next);
    return rule;
}

/* It is valid until the next call. */
static const struct unwind_rule *rule_at(struct unwinder *unwinder, struct code_place place)
{
    struct known_rule *known = allocated(record_set_get(&unwinder->rules, &place));

    if (!known->is_read && place.address)
        known->rule = read_rule(unwinder, place);
    known->is_read = true;
    return &known->rule;
}

/* A return address is the byte after its call, which may belong to other code. */
static bool push_frame(struct unwinder *unwinder, const struct address_space *space,
                       uint64_t address, bool is_call)
{
    struct stack *stack = &unwinder->stack;

    if (stack->depth == MOST_FRAMES ||
        !address_space_locate(space, unwinder->binaries, address - is_call,
                              &stack->frames[stack->depth]))
        return false;
    stack->frames[stack->depth++].is_call = is_call;
    return true;
}

static bool unwind_copy(struct unwinder *unwinder, const struct address_space *space,
                        const struct perf_record *record)
{
    struct stack *stack = &unwinder->stack;
    struct frame_state frame = frame_state_of(record);

    for (bool is_call = false;
         push_frame(unwinder, space, frame.registers[INSTRUCTION_POINTER], is_call);) {
        const struct unwind_rule *rule = rule_at(unwinder, stack->frames[stack->depth - 1]);

        if (rule->is_outermost)
            return true;
        if (!unwind_rule_apply(rule, &frame)) {
            stack->is_too_deep =
                rule->count && record->sample.is_copy_full &&
                frame.registers[STACK_POINTER] > frame.stack_address + frame.stack_size;
            return false;
        }
        if (rule->count && !frame.registers[INSTRUCTION_POINTER])
            return true;
        is_call = !rule->is_signal;
    }
    return false;
}

/* A chain does not say whether it is whole. One that is ends in the C library, which keeps no frame
 * pointers, or in the first function of its thread. */
static bool follow_chain(struct unwinder *unwinder, const struct address_space *space,
                         const struct perf_record *record)
{
    struct stack *stack = &unwinder->stack;
    struct cursor chain = {record->data, (const uint8_t *)record->data + record->size, false};

    while (push_frame(unwinder, space, cursor_u64(&chain), stack->depth > 0))
        ;
    if (stack->depth < 2)
        return false;

    struct code_place outermost = stack->frames[stack->depth - 1];
    return unwinder->binaries->items[outermost.binary].is_glibc ||
           rule_at(unwinder, outermost)->is_outermost;
}

struct stack *unwinder_unwind(struct unwinder *unwinder, const struct address_space *space,
                              const struct perf_record *sample)
{
    struct stack *stack = &unwinder->stack;
    bool is_whole = false;

    stack->depth = 0;
    stack->is_too_deep = false;
    if (sample->sample.form == STACK_COPY)
        is_whole = unwind_copy(unwinder, space, sample);
    else if (sample->sample.form == STACK_CHAIN)
        is_whole = follow_chain(unwinder, space, sample);
    else if (!sample->sample.in_kernel)
        push_frame(unwinder, space, sample->sample.address, false);

    /* The kernel cannot copy the stack of a process that is ending, or while it grows that stack.
     */
    bool is_hidden = sample->sample.in_kernel && (!stack->depth || !sample->size);
    stack->root = is_whole ? ROOT_THREAD : is_hidden ? ROOT_KERNEL : ROOT_CUT;
    return stack;
}
