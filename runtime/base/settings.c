#include "runtime/base/settings.h"

#include "common/base/array.h"
#include "runtime/base/message.h"
#include "runtime/base/text.h"

#include <stdlib.h>
#include <sys/auxv.h>

struct settings settings;

struct word {
    const char *text; /* in lower case */
    uint64_t value;
};

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\n')
        text++;
    return text;
}

static const struct word *find_word(const char *text, const struct word *words, size_t count)
{
    for (const struct word *word = words; word < words + count; word++) {
        const char *typed = skip_blanks(text), *wanted = word->text;

        while (*wanted && *wanted == (*typed >= 'A' && *typed <= 'Z' ? *typed + 32 : *typed))
            typed++, wanted++;
        if (!*wanted && !*skip_blanks(typed))
            return word;
    }
    return NULL;
}

/* A number, perhaps with a fraction, and one of the units. */
static bool read_amount(const char *text, const struct word *units, size_t count, uint64_t *amount)
{
    uint64_t whole = 0, fraction = 0, scale = 1;

    text = skip_blanks(text);
    if (*text != '.' && !text_read_number(&text, &whole))
        return false;
    if (*text == '.') {
        const char *digits = ++text;
        if (!text_read_number(&text, &fraction) || text - digits > 9)
            return false;
        for (; digits < text; digits++)
            scale *= 10;
    }

    const struct word *unit = find_word(text, units, count);
    return unit && !__builtin_mul_overflow(whole, unit->value, &whole) &&
           !__builtin_add_overflow(whole, fraction * unit->value / scale, amount);
}

static bool read_mode(const char *text)
{
    static const struct word modes[] = {
        {"on", MODE_ON}, {"paused", MODE_PAUSED}, {"off", MODE_OFF}};
    const struct word *mode = find_word(text, modes, ARRAY_COUNT(modes));

    if (mode)
        settings.mode = (enum mode)mode->value;
    return mode;
}

static bool read_sampler(const char *text)
{
    static const struct word choices[] = {{"auto", false}, {"on", true}};
    const struct word *choice = find_word(text, choices, ARRAY_COUNT(choices));

    if (choice)
        settings.always_sample = choice->value;
    return choice;
}

static bool read_signal(const char *text)
{
    static const struct word uses[] = {
        {"auto", SIGNAL_AUTO}, {"always", SIGNAL_ALWAYS}, {"never", SIGNAL_NEVER}};
    const struct word *use = find_word(text, uses, ARRAY_COUNT(uses));

    if (use)
        settings.signal = (enum signal_use)use->value;
    return use;
}

static bool read_granularity(const char *text)
{
    static const struct word units[] = {{"", 1000},        {"ns", 1},         {"us", 1000},
                                        {"\u00b5s", 1000}, {"\u03bcs", 1000}, {"ms", 1000000},
                                        {"s", 1000000000}};
    return read_amount(text, units, ARRAY_COUNT(units), &settings.granularity_ns);
}

static bool read_buffer(const char *text)
{
    static const struct word units[] = {{"", 1},         {"b", 1},         {"k", 1 << 10},
                                        {"kb", 1 << 10}, {"kib", 1 << 10}, {"m", 1 << 20},
                                        {"mb", 1 << 20}, {"mib", 1 << 20}, {"g", 1 << 30},
                                        {"gb", 1 << 30}, {"gib", 1 << 30}};
    return read_amount(text, units, ARRAY_COUNT(units), &settings.buffer_bytes);
}

static bool read_output(const char *text)
{
    struct text output = TEXT_IN(settings.output);

    text_add(&output, text);
    for (; (text = text_after(text, "%")); text++)
        if (*text != 'n' && *text != 'p' && *text != 'h' && *text != 'r' && *text != '%')
            return false;
    return !output.cut;
}

static const struct variable {
    const char *name;
    bool (*read)(const char *text);
    const char *fallback, *expected;
} variables[] = {
    {"TTRACE_MODE", read_mode, "on", "on, paused or off"},
    {"TTRACE_OUTPUT", read_output, SETTINGS_DEFAULT_OUTPUT,
     "a path in which each % starts %n, %p, %h, %r or %%"},
    {"TTRACE_GRANULARITY", read_granularity, "500us", "a time in ns, us, ms or s"},
    {"TTRACE_BUFFER", read_buffer, "256M", "a size in bytes, K, M or G"},
    {"TTRACE_SAMPLER", read_sampler, "auto", "auto or on"},
    {"TTRACE_SIGNAL", read_signal, "auto", "auto, always or never"},
};

static void read_variable(const struct variable *variable)
{
    const char *value = secure_getenv(variable->name);

    if (value && *value) {
        if (variable->read(value))
            return;
        MESSAGE(variable->name, ": '", value, "' is not ", variable->expected, "; using ",
                variable->fallback);
    }
    variable->read(variable->fallback);
}

/* Slurm's comes last: a launcher that runs under Slurm passes it on unchanged to every rank. */
static int32_t read_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                        "MV2_COMM_WORLD_RANK", "SLURM_PROCID"};

    for (size_t at = 0; at < ARRAY_COUNT(names); at++) {
        const char *value = secure_getenv(names[at]);
        uint64_t rank;

        if (value && text_read_number(&value, &rank) && !*value && rank <= INT32_MAX)
            return (int32_t)rank;
    }
    return -1;
}

void settings_read(void)
{
    settings.mode = getauxval(AT_SECURE) ? MODE_OFF : MODE_ON;
    for (size_t at = 0; at < ARRAY_COUNT(variables) && settings.mode != MODE_OFF; at++)
        read_variable(&variables[at]);
    settings.rank = read_rank();
}
