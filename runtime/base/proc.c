#include "runtime/base/proc.h"

#include "runtime/base/os/files.h"
#include "runtime/base/text.h"

#include <fcntl.h>

int proc_open_thread(uint32_t tid, const char *name)
{
    char bytes[48];
    struct text path = TEXT_IN(bytes);

    text_add(&path, "/proc/self/task/");
    text_add_number(&path, tid);
    text_add(&path, "/");
    text_add(&path, name);
    return os_open(bytes, O_RDONLY);
}

long proc_read_thread(uint32_t tid, const char *name, char *text, size_t size)
{
    int fd = proc_open_thread(tid, name);
    long length = os_read_text(fd, text, size);

    if (fd >= 0)
        os_close(fd);
    return length;
}

const char *proc_stat_field(const char *text, int field)
{
    const char *cursor = NULL;

    /* The second field is a name in brackets, which may hold anything. */
    while ((text = text_after(text, ")")))
        cursor = text;
    for (int at = 2; at < field && cursor; at++)
        cursor = text_after(cursor, " ");
    return cursor;
}

bool proc_stat_number(uint32_t pid, int field, uint64_t *value)
{
    char line[1024], bytes[32];
    struct text path = TEXT_IN(bytes);

    text_add(&path, pid ? "/proc/" : "/proc/self");
    if (pid)
        text_add_number(&path, pid);
    text_add(&path, "/stat");
    os_read_file(bytes, line, sizeof line);

    const char *cursor = proc_stat_field(line, field);
    return cursor && text_read_number(&cursor, value);
}

uint64_t proc_ready_ns(const char *text)
{
    uint64_t ns;

    text = text_after(text, " ");
    return text && text_read_number(&text, &ns) ? ns : 0;
}

static const char *sched_value(const char *text, const char *label)
{
    text = text_after(text, label);
    while (text && (*text == ' ' || *text == ':'))
        text++;
    return text ? text : "";
}

struct proc_switches proc_switches(const char *text)
{
    const char *time = sched_value(text, "-\nse.exec_start  ");
    const char *sleeps = sched_value(text, "\nnr_voluntary_switches ");
    struct proc_switches switches = {0};
    uint64_t ms, ns, count;

    if (text_read_number(&time, &ms) && *time++ == '.' && text_read_number(&time, &ns))
        switches.latest_ns = ms * 1000000 + ns;
    if (text_read_number(&sleeps, &count))
        switches.sleeps = count;
    return switches;
}
