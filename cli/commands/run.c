/* ttrace run: runs a traced program, perhaps several times, and reports on it. */
#include "cli/analysis/narrowing.h"
#include "cli/arithmetic/profile_copy.h"
#include "cli/base/allocate.h"
#include "cli/base/child.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/output_file.h"
#include "cli/base/walk.h"
#include "cli/commands/commands.h"
#include "cli/input/files/input_file.h"
#include "cli/input/perf/perf_run.h"
#include "cli/output/breakdown.h"
#include "common/trace/trace_writer.h"

#include <bsd/stdlib.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_RUNS = 100000, DEFAULT_RATE = 999, HIGHEST_RATE = 20000 };

struct settings {
    int repeat; /* 0 without --repeat */
    const char *folder;
    unsigned perf_rate; /* 0 without --perf */
    struct narrowing narrowing;
};

static void set_repeat(void *field, const char *value)
{
    *(int *)field = (int)strtonum(value, 1, MOST_RUNS, NULL);
    if (!*(int *)field)
        message_exit("--repeat takes a whole number from 1 to %d, not '%s'", MOST_RUNS, value);
}

static void set_perf_rate(void *field, const char *value)
{
    *(unsigned *)field = value ? (unsigned)strtonum(value, 1, HIGHEST_RATE, NULL) : DEFAULT_RATE;
    if (!*(unsigned *)field)
        message_exit("--perf takes a whole number of samples a second, from 1 to %d, not '%s'",
                     HIGHEST_RATE, value);
}

static const struct command_option options[] = {
    {"perf", 0, "[=HZ]",
     "sample whole call stacks with perf, HZ times a second\n(default: 999); "
     "the program needs -g, not the plugin",
     set_perf_rate, offsetof(struct settings, perf_rate)},
    {"categories", 0, "FILTER", "group the functions by that filter's categories", regrouping_set,
     offsetof(struct settings, narrowing.categories)},
    {"repeat", 0, "N",
     "run it N times, each into a folder of its own, so\nthat diff can tell "
     "growth from noise",
     set_repeat, offsetof(struct settings, repeat)},
    {"output", 'o', "FOLDER",
     "where the traces go; it must hold none yet\n(default: a new folder "
     "in $TMPDIR)",
     option_set_text, offsetof(struct settings, folder)},
    {0},
};

/* The path of a trace anywhere below the folder, interned, or NULL. A hidden file may be one that
 * a killed process never finished writing. */
static const char *find_trace(const char *folder)
{
    struct walk walk = walk_start(folder);
    const char *found = NULL;

    while (!found && walk_next(&walk)) {
        if (walk.name[0] != '.' && input_file_is_trace(walk.path))
            found = name_intern(walk.path);
    }
    walk_end(&walk);
    return found;
}

/* As mkdir -p. */
static void make_folder(const char *folder)
{
    char *path = allocate_printf("%s/", folder);

    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            message_exit("%s: cannot make the folder: %m", path);
    }
    if (!*folder)
        message_exit("the name of the folder for the traces is empty");
    if (access(path, W_OK) != 0)
        message_exit("%s: cannot write traces there: %m", folder);
    free(path);
}

static const char *make_temporary_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = allocate_printf("%s/ttrace-XXXXXX", parent && *parent ? parent : P_tmpdir);

    if (!mkdtemp(path))
        message_exit("%s: cannot make the folder: %m", path);

    const char *folder = name_intern(path);
    free(path);
    return folder;
}

static const char *prepare_folder(const char *folder)
{
    if (!folder)
        return make_temporary_folder();
    make_folder(folder);

    const char *earlier = find_trace(folder);
    if (earlier)
        message_exit("%s holds earlier traces, such as %s; remove them, or choose another folder",
                     folder, earlier);
    return folder;
}

/* The path is absolute, since the program may change its folder before it starts another. */
static void set_output(const char *folder)
{
    char path[PATH_MAX], pattern[2 * PATH_MAX], *end = pattern;

    if (!realpath(folder, path))
        message_exit("%s: %m", folder);
    for (const char *at = path; *at; at++) {
        if (*at == '%')
            *end++ = '%';
        *end++ = *at;
    }
    memcpy(end, "/", sizeof "/");
    if (setenv("TTRACE_OUTPUT", pattern, 1) != 0)
        out_of_memory();
}

/* output_file_commit() reports a failure. */
static int write_bytes(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length ? 0 : EIO;
}

static void write_trace(struct profile *profile, const char *folder, const char *program)
{
    FILE *stream = output_file_open(name_printf("%s/ttrace-%.64s-%u.json", folder,
                                                basename(program), profile->processes[0].pid));

    if (profile->failed || trace_write(profile, write_bytes, stream) == ENOMEM)
        out_of_memory();
    output_file_commit(stream);
}

/* Sites that differed only in their category become equal, and the copy makes them one. */
static void regroup_for_good(struct regrouping *categories, struct profile *profile)
{
    struct profile regrouped = {0};

    regrouping_apply(categories, profile);
    profile_copy(&regrouped, profile, NULL);
    profile_free(profile);
    *profile = regrouped;
}

/* A program that was built with the plugin would otherwise leave a second trace of the same time.
 */
static struct child_end run_with_perf(struct settings *settings, const char *folder, char **program)
{
    struct profile profile = {0};

    if (setenv("TTRACE_MODE", "off", 1) != 0)
        out_of_memory();

    struct child_end end = perf_run(program, settings->perf_rate, &profile);
    if (end.status)
        command_error_status = end.status;
    if (settings->narrowing.categories.filter)
        regroup_for_good(&settings->narrowing.categories, &profile);
    if (profile.process_count)
        write_trace(&profile, folder, program[0]);
    profile_free(&profile);
    return end;
}

static struct child_end run_into(struct settings *settings, const char *folder, char **program)
{
    make_folder(folder);
    if (settings->perf_rate)
        return run_with_perf(settings, folder, program);
    set_output(folder);
    return child_run(program);
}

/* Stops at the first run that fails, whose figures would spoil the others'. */
static struct child_end run_repeatedly(struct settings *settings, const char *folder,
                                       char **program)
{
    int repeat = settings->repeat, digits = snprintf(NULL, 0, "%d", repeat);
    struct child_end end = {0};

    for (int run = 1; run <= repeat; run++) {
        const char *run_folder = name_printf("%s/run-%0*d", folder, digits, run);

        end = run_into(settings, run_folder, program);
        rmdir(run_folder); /* if it is empty */
        if (end.status || end.interrupted) {
            if (end.started && run < repeat)
                message_warn("stopped after run %d of %d, which ended with status %d", run, repeat,
                             end.status);
            break;
        }
    }
    return end;
}

static void name_folder(int status, void *folder)
{
    (void)status;
    fflush(stdout);
    message_warn("the traces are in %s", (const char *)folder);
}

/* A trace that cannot be read ends the command, which must hide neither the folder nor a failure of
 * the program. */
static void report_on(struct narrowing *narrowing, const char *folder, int status)
{
    struct breakdown breakdown = {0};

    on_exit(name_folder, (void *)folder);
    if (status)
        command_error_status = status;
    narrowing_visit(narrowing, (struct operands){(char *[]){(char *)folder, NULL}, 1},
                    breakdown_add, &breakdown);
    narrowing_check(narrowing);
    breakdown_print(&breakdown, narrowing->time, FORMAT_TABLE);
    breakdown_free(&breakdown);
    narrowing_free(narrowing);
}

static int run(int argc, char **argv)
{
    struct settings settings = {0};
    struct option_group groups[] = {{options, &settings, NULL}, {0}};
    struct operands program = options_parse_leading(&run_command, groups, argc, argv);

    if (!program.count)
        usage_error(&run_command, "run needs a PROGRAM");

    if (settings.perf_rate && !program.values[0][strspn(program.values[0], "0123456789")] &&
        program.count > 1)
        usage_error(&run_command, "a rate is written with '=', as in --perf=250");

    const char *folder = prepare_folder(settings.folder);
    struct child_end end = settings.repeat ? run_repeatedly(&settings, folder, program.values)
                                           : run_into(&settings, folder, program.values);

    if (find_trace(folder)) {
        report_on(&settings.narrowing, folder, end.status);
        return end.status;
    }
    if (end.started && !settings.perf_rate)
        message_warn(
            "%s left no trace; was it built with -fplugin=ttrace.so and a filter "
            "or annotations, and is TTRACE_MODE not 'off'? 'ttrace run --perf' needs no plugin",
            program.values[0]);
    if (!settings.folder)
        rmdir(folder);
    return end.status;
}

const struct command run_command = {
    .name = "run",
    .synopsis = "[OPTION...] [--] PROGRAM [ARGUMENT...]",
    .summary = "run a program, then report on it",
    .description =
        "Runs a program that was built with the plugin, or with --perf any program, keeps\n"
        "the traces of all its processes, and prints the report. The exit status is the\n"
        "program's, or 128 plus the signal that ended it.",
    .run = run,
};
