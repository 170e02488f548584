/* The ttrace command: finds the subcommand and runs it. */
#include "cli/base/message.h"
#include "cli/base/text.h"
#include "cli/commands/commands.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
static const struct command *const commands[] = {
    &report_command,
    &callers_command,
    &latency_command,
    &diff_command,
    &run_command,
    &merge_command,
    &export_command,
    &top_command,
    &save_command,
    &pause_command,
    &resume_command,
    &init_command,
    NULL,
};
/* clang-format on */

static void print_help(FILE *stream)
{
    fputs("Usage: ttrace COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Shows where the time of a program built with -fplugin=ttrace.so went.\n\n"
          "Commands:\n",
          stream);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s%s\n", (*command)->name, (*command)->summary);
    fputs("\nOptions:\n"
          "  -h, --help     print this help; after a command, that command's\n"
          "      --version  print the version\n\n"
          "A TRACE is a trace (gzip too), the recording of a process that died or still\n"
          "runs, another tool's Chrome trace, a perf.data file, or a folder of those.\n"
          "Status 0 is success, 1 a failed gate, 2 bad usage or input.\n",
          stream);
}

static const struct command *find_command(const char *name)
{
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
    }
    if (access(name, F_OK) == 0)
        message_exit("'%1$s' is not a command; try 'ttrace report %1$s'", name);
    message_exit("unknown %s '%s'; see 'ttrace --help'", *name == '-' ? "option" : "command", name);
}

/* Output that was cut short, as on a full disk, must not pass for whole. */
static void check_stdout(void)
{
    if (fflush(stdout) != 0)
        message_warn("cannot write the output: %m");
    else if (ferror(stdout))
        message_warn("cannot write the output");
    else
        return;
    _exit(command_error_status);
}

int main(int argc, char **argv)
{
    program_invocation_short_name = "ttrace";
    text_set_locale();
    atexit(check_stdout);

    if (argc < 2) {
        print_help(stderr);
        return STATUS_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("ttrace " TTRACE_VERSION);
        return STATUS_OK;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2)
        return find_command(argv[2])->run(2, (char *[]){argv[2], "--help", NULL});
    if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
        print_help(stdout);
        return STATUS_OK;
    }
    return find_command(argv[1])->run(argc - 1, argv + 1);
}
