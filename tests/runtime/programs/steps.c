// Does as its arguments say, one after the other.
#define OWN_MAIN
#include "scenario.h"

#include "foreign.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <ttrace.h>

enum { NOBODY = 65534 };

static char **next;
static void *library;

void t_work(void)
{
    WORK();
}

static void fork_and_wait(void)
{
    pid_t child = fork();

    if (child)
        await_child(child);
}

static void exec_rest(void)
{
    next[-1] = "program";
    execv("/proc/self/exe", next - 1);
}

// Says so on stdout, and goes on once stdin has a byte or ends.
static void await_input(void)
{
    char byte;

    CHECK(write(STDOUT_FILENO, "waiting 0 0\n", 12) == 12 && read(STDIN_FILENO, &byte, 1) >= 0);
}

static void *load(void *path)
{
    void *loaded = dlopen(path, RTLD_NOW | RTLD_LOCAL | (getenv("DEEPBIND") ? RTLD_DEEPBIND : 0));

    CHECK(loaded);
    ((void (*)(void))dlsym(loaded, "t_library"))();
    return loaded;
}

static void load_on_two_threads(void)
{
    pthread_t first = start_thread(load, next[0]), second = start_thread(load, next[1]);

    pthread_join(first, &library);
    pthread_join(second, &library);
    next += 2;
}

static void *rename_late(void *unused)
{
    t_work();
    pthread_setname_np(pthread_self(), "renamed");
    return unused;
}

#define STEP(name, action)                                                                         \
    if (!strcmp(step, name))                                                                       \
    action

int main(int count, char **arguments)
{
    for (next = arguments + 1; next < arguments + count;) {
        const char *step = *next++;

        STEP("work", t_work());
        STEP("fork", fork_and_wait());
        STEP("exec", exec_rest());
        STEP("wait", await_input());
        STEP("kill", raise(SIGKILL));
        STEP("chdir", CHECK(!chdir("/")));
        STEP("resume", ttrace_resume());
        STEP("write", exit(ttrace_write(*next) ? 1 : STATUS));
        STEP("rename", pthread_join(start_thread(rename_late, NULL), NULL));
        STEP("load", library = load(*next++));
        STEP("load-both", load_on_two_threads());
        STEP("unload", CHECK(!dlclose(library)));
        STEP("setuid", CHECK(!setuid(NOBODY)));
        STEP("foreign-setuid", CHECK(!foreign_setuid(NOBODY)));
        STEP("unshare", CHECK(!unshare(CLONE_NEWUSER)));
    }
    return STATUS;
}
