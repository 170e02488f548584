#include "cli/input/perf/unwind_rule.h"

#include "cli/base/allocate.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 8 };

/* A DWARF expression for where a register was saved, or for its value. */
struct register_rule {
    int number;
    size_t length;
    Dwarf_Op *operations;
};

struct frame_state frame_state_of(const struct perf_record *record)
{
    struct frame_state frame = {.stack = record->data, .stack_size = record->size};

#ifdef __aarch64__
    memcpy(frame.registers, record->sample.registers, sizeof frame.registers);
#else
    static const uint8_t kernel_numbers[REGISTER_COUNT] = {0,  3,  2,  1,  4,  5,  6,  7, 16,
                                                           17, 18, 19, 20, 21, 22, 23, 8};
    for (int number = 0; number < REGISTER_COUNT; number++)
        frame.registers[number] = record->sample.registers[kernel_numbers[number]];
#endif
    frame.stack_address = frame.registers[STACK_POINTER];
    return frame;
}

/* ---- Reading ---- */

static void add_register(struct unwind_rule *rule, int number, const Dwarf_Op *operations,
                         size_t length)
{
    size_t size = length * sizeof *operations;

    rule->registers = allocate_next(rule->registers, rule->count, sizeof *rule->registers);
    rule->registers[rule->count++] =
        (struct register_rule){number, length, memcpy(allocate(size, 1), operations, size)};
}

/* A register with no rule is taken to keep its value. */
static void read_registers(struct unwind_rule *rule, Dwarf_Frame *frame)
{
    for (int number = 0; number < REGISTER_COUNT; number++) {
        Dwarf_Op room[3], *operations;
        size_t length;

        if (dwarf_frame_register(frame, number, room, &operations, &length) != 0)
            continue;
        if (length)
            add_register(rule, number, operations, length);
        else if (number == rule->return_register)
            rule->is_outermost = operations != NULL; /* "undefined", rather than "same value" */
    }
}

struct unwind_rule unwind_rule_read(Dwarf_CFI *information, uint64_t address)
{
    struct unwind_rule rule = {0};
    Dwarf_Frame *frame;
    Dwarf_Op *operations;
    size_t length;

    if (!information || dwarf_cfi_addrframe(information, address, &frame) != 0)
        return rule;
    rule.return_register = dwarf_frame_info(frame, NULL, NULL, &rule.is_signal);
    if (rule.return_register >= 0 && rule.return_register < REGISTER_COUNT &&
        !dwarf_frame_cfa(frame, &operations, &length) && length) {
        add_register(&rule, STACK_POINTER, operations, length);
        read_registers(&rule, frame);
    }
    free(frame);
    return rule;
}

void unwind_rule_free(struct unwind_rule *rule)
{
    for (size_t index = 0; index < rule->count; index++)
        free(rule->registers[index].operations);
    free(rule->registers);
}

/* ---- Applying ---- */

/* Replaces an address with the word that is there. */
static bool load(const struct frame_state *frame, uint64_t *word)
{
    uint64_t offset = *word - frame->stack_address;

    if (offset >= frame->stack_size || frame->stack_size - offset < sizeof *word)
        return false;
    memcpy(word, frame->stack + offset, sizeof *word);
    return true;
}

static bool value_of(const Dwarf_Op *operation, const struct frame_state *frame,
                     uint64_t frame_address, uint64_t *value)
{
    uint8_t code = operation->atom;
    uint64_t number = operation->number, offset = 0;

    if (code == DW_OP_call_frame_cfa) {
        *value = frame_address;
        return true;
    }
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31) {
        *value = code - DW_OP_lit0;
        return true;
    }
    if (code >= DW_OP_const1u && code <= DW_OP_consts) {
        *value = number;
        return true;
    }
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31) {
        offset = number;
        number = code - DW_OP_breg0;
    } else if (code == DW_OP_bregx) {
        offset = operation->number2;
    } else if (code != DW_OP_regx) {
        return false;
    }
    if (number >= REGISTER_COUNT)
        return false;
    *value = frame->registers[number] + offset;
    return true;
}

static bool combine(uint8_t code, uint64_t *left, uint64_t right)
{
    switch (code) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right % 64;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return false;
    }
}

/* Knows the operations that compilers, linkers and libc use for frames. */
static bool evaluate(const struct register_rule *rule, const struct frame_state *frame,
                     uint64_t frame_address, uint64_t *result)
{
    uint64_t operands[MOST_OPERANDS] = {0};
    size_t depth = 0;

    for (const Dwarf_Op *next = rule->operations; next < rule->operations + rule->length; next++) {
        if (depth < MOST_OPERANDS && value_of(next, frame, frame_address, &operands[depth]))
            depth++;
        else if (depth && next->atom == DW_OP_plus_uconst)
            operands[depth - 1] += next->number;
        else if (depth > 1 && combine(next->atom, &operands[depth - 2], operands[depth - 1]))
            depth--;
        else if (next->atom != DW_OP_stack_value &&
                 !(depth && next->atom == DW_OP_deref && load(frame, &operands[depth - 1])))
            return false;
    }
    *result = depth ? operands[depth - 1] : 0;
    return depth;
}

static bool restore(const struct register_rule *rule, const struct frame_state *frame,
                    uint64_t frame_address, uint64_t *value)
{
    uint8_t last = rule->operations[rule->length - 1].atom;

    return evaluate(rule, frame, frame_address, value) &&
           (last == DW_OP_stack_value || last == DW_OP_regx || load(frame, value));
}

static bool follow_frame_pointer(struct frame_state *frame)
{
    uint64_t *registers = frame->registers, saved = registers[FRAME_POINTER];

    if (saved < registers[STACK_POINTER] || saved % sizeof saved)
        return false;
    registers[INSTRUCTION_POINTER] = saved + sizeof saved;
    registers[STACK_POINTER] = saved + 2 * sizeof saved;
    return load(frame, &registers[FRAME_POINTER]) && load(frame, &registers[INSTRUCTION_POINTER]);
}

bool unwind_rule_apply(const struct unwind_rule *rule, struct frame_state *frame)
{
    if (!rule->count)
        return follow_frame_pointer(frame);

    const struct frame_state callee = *frame;
    uint64_t frame_address, value;

    if (!evaluate(&rule->registers[0], &callee, 0, &frame_address))
        return false;
    frame->registers[STACK_POINTER] = frame_address;

    /* A register that was saved below the stack pointer has been restored already. */
    for (size_t index = 1; index < rule->count; index++) {
        if (restore(&rule->registers[index], &callee, frame_address, &value))
            frame->registers[rule->registers[index].number] = value;
        else if (rule->registers[index].number == rule->return_register)
            return false;
    }
    value = frame->registers[rule->return_register];
#ifdef __aarch64__
    value &= (1ULL << 48) - 1; /* The bits above may hold a signature. */
#endif
    frame->registers[INSTRUCTION_POINTER] = value;
    return true;
}
