/* What a subcommand is, and how the command ends. */
#ifndef TTRACE_COMMAND_H
#define TTRACE_COMMAND_H

enum { STATUS_OK, STATUS_GATE_FAILED, STATUS_ERROR };

/* The status with which an error ends the command; STATUS_ERROR at first. */
extern int command_error_status;

struct command {
    const char *name;
    const char *synopsis;    /* what follows the name in the usage line */
    const char *summary;     /* a few words for the list of commands */
    const char *description; /* for its own --help: lines of up to 80 columns, no last newline */
    /* argv[0] is the name. Returns the exit status; main() checks that stdout was written. */
    int (*run)(int argc, char **argv);
};

#endif
