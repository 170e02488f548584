#include "common/trace/trace_output.h"

enum { MOST_DIGITS = 20 };

void put_flush(struct trace_output *out)
{
    if (out->used && !out->error)
        out->error = out->sink(out->context, out->buffer, out->used);
    out->used = 0;
}

void put_in_parts(struct trace_output *out, const char *bytes, size_t length)
{
    for (size_t room; length > (room = sizeof out->buffer - out->used);) {
        memcpy(out->buffer + out->used, bytes, room);
        out->used += room;
        bytes += room;
        length -= room;
        put_flush(out);
    }
    memcpy(out->buffer + out->used, bytes, length);
    out->used += length;
}

void put_decimal(struct trace_output *out, uint64_t value, unsigned places)
{
    char digits[MOST_DIGITS + sizeof "0."], *end = digits + sizeof digits, *start = end;

    for (; places && value % 10 == 0; places--)
        value /= 10;
    if (places) {
        for (; places; places--, value /= 10)
            *--start = (char)('0' + value % 10);
        *--start = '.';
    }
    do
        *--start = (char)('0' + value % 10);
    while (value /= 10);
    put_bytes(out, start, (size_t)(end - start));
}

void put_number(struct trace_output *out, uint64_t value)
{
    put_decimal(out, value, 0);
}

void put_double(struct trace_output *out, double value)
{
    const double exact_below = 1e15, big_step = 1e22; /* the highest power that a double holds */
    enum { BIG_STEP = 22 };
    double size = __builtin_fabs(value), power = 1;
    int exponent = 0;

    for (; size >= exact_below * big_step; exponent += BIG_STEP)
        size /= big_step;
    for (; size && size * big_step < exact_below; exponent -= BIG_STEP)
        size *= big_step;
    if (size >= exact_below) {
        for (; size / power >= exact_below; exponent++)
            power *= 10;
        size /= power;
    } else if (size) {
        for (; size * power * 10 < exact_below; exponent--)
            power *= 10;
        size *= power;
    }

    bool is_plain = exponent <= 0 && exponent > -MOST_DIGITS;
    put(out, value < 0 ? "-" : "");
    put_decimal(out, (uint64_t)(size + 0.5), is_plain ? (unsigned)-exponent : 0);
    if (!is_plain) {
        put(out, exponent < 0 ? "e-" : "e");
        put_number(out, (uint64_t)__builtin_abs(exponent));
    }
}

static void put_escape(struct trace_output *out, unsigned char byte)
{
    static const char hex[] = "0123456789abcdef";

    if (byte < ' ')
        put_bytes(out, (char[]){'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]}, 6);
    else
        put_bytes(out, (char[]){'\\', (char)byte}, 2);
}

void put_text(struct trace_output *out, profile_string string)
{
    for (const char *text = profile_text(out->profile, string); *text;) {
        const char *end = text;
        while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\')
            end++;
        put_bytes(out, text, (size_t)(end - text));
        if (*end)
            put_escape(out, (unsigned char)*end++);
        text = end;
    }
}

void put_category(struct trace_output *out, profile_string category)
{
    if (category)
        put_text(out, category);
    else
        put(out, TRACE_NO_CATEGORY);
}

void put_event(struct trace_output *out, char phase, uint32_t process, uint64_t tid)
{
    if (out->has_events)
        put(out, ",");
    put(out, "\n{\"ph\":\"");
    put_bytes(out, &phase, 1);
    put(out, "\",\"pid\":");
    put_number(out, out->places[process].pid);
    put(out, ",\"tid\":");
    put_number(out, tid);
    out->has_events = true;
    if (tid > out->highest_tid)
        out->highest_tid = tid;
}

void put_time(struct trace_output *out, uint32_t process, uint64_t ns)
{
    put(out, ",\"ts\":");
    put_microseconds(out, out->places[process].offset_ns + ns);
}

void put_track_name(struct trace_output *out, uint32_t process, uint64_t tid)
{
    put_event(out, 'M', process, tid);
    put(out, ",\"name\":\"thread_name\",\"args\":{\"name\":\"");
}

void put_slice(struct trace_output *out, uint32_t process, uint64_t tid, uint64_t start_ns,
               uint64_t duration_ns)
{
    put_event(out, 'X', process, tid);
    put_time(out, process, start_ns);
    put(out, ",\"dur\":");
    put_microseconds(out, duration_ns);
    put(out, ",\"name\":\"");
}
