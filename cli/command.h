/* The subcommands. Each is defined in the file of its name in commands/, and listed in main.c. */
#ifndef TTRACE_COMMAND_H
#define TTRACE_COMMAND_H

enum { STATUS_OK, STATUS_GATE_FAILED, STATUS_ERROR };

struct command {
    const char *name;
    const char *synopsis;    /* what follows the name in the usage line */
    const char *summary;     /* a few words for the list of commands */
    const char *description; /* for its own --help: lines of up to 80 columns, no last newline */
    /* argv[0] is the name. Returns the exit status; main() checks that stdout was written. */
    int (*run)(int argc, char **argv);
};

extern const struct command callers_command, diff_command, export_command, init_command,
    latency_command, merge_command, pause_command, report_command, resume_command, run_command,
    save_command, top_command;

#endif
