#include "runtime/base/os/identity.h"

#include "runtime/base/os/call.h"

#include <linux/capability.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/random.h>

struct capabilities {
    struct __user_cap_header_struct header;
    struct __user_cap_data_struct sets[2];
};

uint32_t os_process_id(void)
{
    long pid = OS(getpid);
    return pid > 0 ? (uint32_t)pid : 0;
}

uint64_t os_random(void)
{
    uint64_t random = 0;

    OS(getrandom, &random, sizeof random, GRND_NONBLOCK);
    return random;
}

void os_system(struct utsname *system)
{
    OS(uname, system);
}

static bool get_capabilities(uint32_t tid, struct capabilities *all)
{
    *all = (struct capabilities){.header = {_LINUX_CAPABILITY_VERSION_3, (int)tid}};
    return !OS(capget, &all->header, all->sets);
}

uint64_t os_capabilities(uint32_t tid)
{
    struct capabilities all;

    if (!get_capabilities(tid, &all))
        return UINT64_MAX;
    return (uint64_t)all.sets[1].permitted << 32 | all.sets[0].permitted;
}

void os_copy_capabilities(uint32_t tid)
{
    struct capabilities all;

    get_capabilities(tid, &all);
    all.header.pid = 0;
    OS(capset, &all.header, all.sets);
}

bool os_take_ids(const uint64_t users[3], const uint64_t groups[3])
{
    /* A change of ids clears this flag for the whole process. */
    long dumpable = OS(prctl, PR_GET_DUMPABLE);

    OS(setgroups, 0, NULL);
    bool taken = !OS(setresgid, groups[0], groups[1], groups[2]) &&
                 !OS(setresuid, users[0], users[1], users[2]);
    if (dumpable == 1)
        OS(prctl, PR_SET_DUMPABLE, 1);
    return taken;
}
