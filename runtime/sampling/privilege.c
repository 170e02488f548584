#include "runtime/sampling/privilege.h"

#include "runtime/base/image.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/identity.h"
#include "runtime/base/text.h"

struct privilege privilege_now(void)
{
    return (struct privilege){os_capabilities(0)};
}

/* The real, effective and saved id. */
static bool read_ids(const char *status, const char *label, uint64_t ids[3])
{
    const char *cursor = text_after(status, label);

    for (int at = 0; at < 3; at++)
        if (!cursor || *cursor++ != '\t' || !text_read_number(&cursor, &ids[at]))
            return false;
    return true;
}

static bool take_leaders_ids(void)
{
    char status[512];
    uint64_t users[3], groups[3];

    os_read_file("/proc/self/status", status, sizeof status);
    return read_ids(status, "\nUid:", users) && read_ids(status, "\nGid:", groups) &&
           os_take_ids(users, groups);
}

bool privilege_follow(struct privilege *privilege)
{
    if (!privilege->capabilities || !(privilege->capabilities & ~os_capabilities(image.pid)))
        return true;
    if (!take_leaders_ids())
        return false;

    uint64_t allowed = os_capabilities(image.pid);
    os_copy_capabilities(image.pid);
    *privilege = privilege_now();
    return !(privilege->capabilities & ~allowed);
}
