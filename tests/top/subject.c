/* A process to watch. For each line of input it waits in a scope of that name, so it uses no CPU
 * time, and its figures do not depend on the machine's load. Some lines are orders instead. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <ttrace.h>
#include <unistd.h>

static char line[256];

static void read_line(void)
{
    if (!fgets(line, sizeof line, stdin))
        line[0] = '\0';
    line[strcspn(line, "\n")] = '\0';
}

/* Prints its process id once it is inside. */
static void wait_in_scope(void)
{
    char function[sizeof line + 8];

    snprintf(function, sizeof function, "%s_step", line);
    TTRACE_SCOPE_DYNAMIC(line, function);
    TTRACE_DETAIL("one detail");
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    read_line();
}

static void *serve(void *program)
{
    read_line();
    while (line[0]) {
        if (strcmp(line, "exec") == 0) {
            execl(program, program, (char *)NULL);
        } else if (strcmp(line, "exec untraced") == 0) {
            execl("/bin/cat", "cat", (char *)NULL);
        } else if (strcmp(line, "fork") == 0) {
            if (fork() != 0) {
                wait(NULL);
                break;
            }
            dprintf(STDOUT_FILENO, "%d\n", getpid());
            read_line();
        } else if (strcmp(line, "hand over") == 0) {
            pthread_create(&(pthread_t){0}, NULL, serve, program);
            pthread_exit(NULL);
        } else {
            wait_in_scope();
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    (void)argc;
    /* What is left unread must still be there after an exec. */
    setvbuf(stdin, NULL, _IONBF, 0);
    serve(argv[0]);
    return 0;
}
