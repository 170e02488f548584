/* The subcommands. Each is defined in the file of its name, and listed in cli/main.c. */
#ifndef TTRACE_COMMANDS_H
#define TTRACE_COMMANDS_H

#include "cli/base/command.h"

extern const struct command callers_command, diff_command, export_command, init_command,
    latency_command, merge_command, pause_command, report_command, resume_command, run_command,
    save_command, top_command;

#endif
