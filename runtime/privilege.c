#include "privilege.h"

#include "image.h"
#include "os.h"
#include "text.h"

#include <linux/capability.h>
#include <sys/prctl.h>

struct capabilities {
    struct __user_cap_header_struct header;
    struct __user_cap_data_struct sets[2];
};

/* 0 is the calling thread. */
static uint64_t permitted(uint32_t tid, struct capabilities *all)
{
    *all = (struct capabilities){.header = {_LINUX_CAPABILITY_VERSION_3, (int)tid}};
    if (OS(capget, &all->header, all->sets))
        return UINT64_MAX;
    return (uint64_t)all->sets[1].permitted << 32 | all->sets[0].permitted;
}

struct privilege privilege_now(void)
{
    struct capabilities own;
    return (struct privilege){permitted(0, &own)};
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
    if (!read_ids(status, "\nUid:", users) || !read_ids(status, "\nGid:", groups))
        return false;

    /* A change of ids clears this flag for the whole process. */
    long dumpable = OS(prctl, PR_GET_DUMPABLE);
    OS(setgroups, 0, NULL);
    bool taken = !OS(setresgid, groups[0], groups[1], groups[2]) &&
                 !OS(setresuid, users[0], users[1], users[2]);
    if (dumpable == 1)
        OS(prctl, PR_SET_DUMPABLE, 1);
    return taken;
}

bool privilege_follow(struct privilege *privilege)
{
    struct capabilities leaders;

    if (!privilege->capabilities || !(privilege->capabilities & ~permitted(image.pid, &leaders)))
        return true;
    if (!take_leaders_ids())
        return false;

    uint64_t allowed = permitted(image.pid, &leaders);
    leaders.header.pid = 0;
    OS(capset, &leaders.header, leaders.sets);
    *privilege = privilege_now();
    return !(privilege->capabilities & ~allowed);
}
