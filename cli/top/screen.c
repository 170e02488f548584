#include "cli/top/screen.h"

#include "cli/base/names.h"
#include "cli/base/text.h"
#include "cli/output/precision.h"
#include "cli/output/report_rows.h"
#include "cli/output/report_table.h"
#include "cli/output/shorten.h"
#include "cli/output/terminal.h"
#include "cli/output/warnings.h"

#include <ctype.h>
#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    TABLE_TOP = 2,
    WAITING_ROWS = 3,
    WAITING_TOP = 2, /* an empty line and a sentence */
    LEAST_ROWS = 4,  /* of the list, before the waiting gets any */
    MOST_NOTES = 3,
    BAR_PAIR = 1,
    WARNING_PAIR,
};

static const char view_keys[VIEW_KINDS] = {
    [VIEW_CATEGORY] = 'c', [VIEW_FUNCTION] = 'f', [VIEW_FILE] = 'i', [VIEW_THREAD] = 't',
    [VIEW_PROCESS] = 'p',  [VIEW_DETAIL] = 'd',   [VIEW_WAIT] = 'a', [VIEW_INTERVAL] = 'v',
};

struct screen {
    struct watch *watch;
    enum watch_span span;
    enum view_by by;
    enum view_by shown; /* what `by` came to */
    struct time_choice time;
    enum time_kind shown_time;
    bool ended;
};

/* Intervals divide the whole run. */
static enum watch_span shown_span(const struct screen *screen)
{
    return screen->by == VIEW_INTERVAL ? WATCH_WHOLE : screen->span;
}

static attr_t attributes_of(const char *style)
{
    if (strcmp(style, STYLE_BOLD) == 0)
        return A_BOLD;
    if (strcmp(style, STYLE_DIM) == 0)
        return A_DIM;
    return strcmp(style, STYLE_CYAN) == 0 ? COLOR_PAIR(BAR_PAIR) : A_NORMAL;
}

/* Draws text that is already escaped, unless it would wrap. Returns the column after it. */
static int put(int line, int column, attr_t attributes, const char *text)
{
    int end = column + (int)text_width(text);

    if (end <= COLS) {
        attrset(attributes);
        mvaddstr(line, column, text);
    }
    return end;
}

/* Takes the whole line. */
static void put_sentence(int line, attr_t attributes, const char *sentence)
{
    char *text = shorten_name(sentence, (size_t)COLS);

    if (move(line, 0) == OK)
        clrtoeol();
    put(line, 0, attributes, text);
    free(text);
}

static void paint_cell(size_t line, size_t column, const char *style, const char *text)
{
    put((int)line, (int)column, attributes_of(style), text);
}

static void draw_head(const struct screen *screen, const struct report *report)
{
    const char *empty = warnings_empty_sentence(report->summary, report->list.time);
    const char *time =
        report->list.time == TIME_WALL ? "self time" : time_phrase(report->list.time);

    put_sentence(0, A_BOLD,
                 name_printf("%s: %s, %s", watch_subject(screen->watch), time,
                             watch_span_name(screen->watch, shown_span(screen))));
    if (screen->ended)
        put_sentence(1, A_REVERSE, name_printf("%s Press q.", watch_end_sentence(screen->watch)));
    else if (report->fault)
        put_sentence(1, COLOR_PAIR(WARNING_PAIR),
                     "To tell CPU time from waiting, start it with TTRACE_SAMPLER=on.");
    else if (empty)
        put_sentence(1, A_DIM, empty);
}

/* Draws them above the keys, and returns how many lines they took. */
static int draw_notes(const struct report *report)
{
    struct warnings warnings = warnings_of(report->summary, report->list.time);
    const char *imprecise = precision_of(&report->list, report->by, report->summary).sentence;
    int count = 0;

    if (report_has_estimates(report, report->list.count))
        put_sentence(LINES - 2 - count++, A_DIM, "~ estimated from samples");
    if (imprecise)
        put_sentence(LINES - 2 - count++, COLOR_PAIR(WARNING_PAIR), imprecise);
    for (size_t i = 0; i < MIN(warnings.count, MOST_NOTES); i++)
        put_sentence(LINES - 2 - count++, COLOR_PAIR(WARNING_PAIR), warnings.sentences[i]);
    return count;
}

/* The line that sums up hidden rows could as well be the last row. */
static size_t rows_that_fit(size_t count, int room)
{
    size_t most = (size_t)MAX(room, 1);

    return count <= most + 1 ? count : most;
}

/* The list gets most of the lines, and the waiting a few below it if there is room. */
static void draw_tables(const struct report *report, int lines)
{
    size_t waiting = rows_that_fit(report_rows_count(report, &report->waiting), WAITING_ROWS);
    int room = lines - REPORT_LIST_EXTRA_LINES;
    int waiting_lines =
        waiting ? WAITING_TOP + REPORT_WAITING_EXTRA_LINES + (int)MIN(waiting, WAITING_ROWS) : 0;

    if (room - waiting_lines < LEAST_ROWS)
        waiting_lines = 0;

    size_t shown = rows_that_fit(report_rows_count(report, &report->list), room - waiting_lines);
    size_t end = TABLE_TOP + report_rows_print(report, &report->list, shown, paint_cell, TABLE_TOP);
    if (waiting)
        put_sentence(waiting_lines ? (int)end + 1 : 1, A_NORMAL, report_waiting_sentence(report));
    if (waiting_lines)
        report_rows_print(report, &report->waiting, waiting, paint_cell, end + WAITING_TOP);
}

static int put_key(int column, char key, const char *meaning, bool active)
{
    attr_t attributes = active ? A_REVERSE : A_NORMAL;

    if (column + 2 + (int)strlen(meaning) > COLS)
        return COLS;
    column = put(LINES - 1, column, attributes | A_BOLD, (char[]){key, ' ', '\0'});
    return put(LINES - 1, column, attributes, meaning) + 2;
}

static void draw_keys(const struct screen *screen)
{
    put_sentence(LINES - 1, A_NORMAL, "");

    int column = put_key(0, 'q', "quit", false);
    column = put_key(column, 'w', "whole", shown_span(screen) == WATCH_WHOLE);
    column = put_key(column, 'm', time_name(screen->shown_time), false);
    for (enum view_by by = VIEW_CATEGORY; by < VIEW_KINDS; by++)
        column = put_key(column, view_keys[by], view_by_name(by), by == screen->shown);
}

static void draw(struct screen *screen)
{
    struct breakdown breakdown = watch_breakdown(screen->watch, shown_span(screen), screen->by);
    struct report report = breakdown_report(
        &breakdown, screen->by == VIEW_WAIT ? (struct time_choice){0} : screen->time, FORMAT_TABLE);

    screen->shown = report.by;
    screen->shown_time = report.fault ? screen->time.time : report.list.time;
    erase();
    if (!report.fault)
        draw_tables(&report, LINES - 1 - draw_notes(&report) - TABLE_TOP);
    draw_head(screen, &report);
    draw_keys(screen);
    refresh();
    report_free(&report);
    breakdown_free(&breakdown);
}

static void obey(struct screen *screen, int key)
{
    if (key == '\t')
        screen->by = screen->shown + 1 < VIEW_KINDS ? screen->shown + 1 : VIEW_CATEGORY;
    else if (key == 'm')
        screen->time = (struct time_choice){true, (screen->shown_time + 1) % TIME_KINDS};
    else if (key == 'w')
        screen->span = screen->span == WATCH_WHOLE ? WATCH_INTERVAL : WATCH_WHOLE;
    else if (key == ('L' & 0x1f))
        clearok(curscr, TRUE);
    for (enum view_by by = VIEW_CATEGORY; by < VIEW_KINDS; by++) {
        if (key == view_keys[by])
            screen->by = by;
    }
}

/* Returns false to quit. A resize arrives as a key, and like any other leads to a new drawing. */
static bool wait_for_change(struct screen *screen)
{
    timeout(screen->ended ? -1 : watch_wait_ms(screen->watch));

    int key = getch();
    key = key >= 'A' && key <= 'Z' ? tolower(key) : key;
    /* After a hang-up that was ignored, getch() would fail at once for ever. */
    if (key == 'q' || !isatty(STDIN_FILENO))
        return false;
    obey(screen, key);

    /* The timeline is dear to read, so that waits until a view needs it. */
    bool lacks_events = screen->by == VIEW_INTERVAL && !screen->watch->target.with_events;
    screen->watch->target.with_events |= lacks_events;
    if (!screen->ended && (lacks_events || watch_wait_ms(screen->watch) == 0))
        screen->ended = !watch_advance(screen->watch);
    return !screen->watch->target.fault;
}

static void restore_terminal(void)
{
    if (!isendwin())
        endwin();
}

static bool open_terminal(void)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return false;
    /* With these, ncurses would keep one size for good. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    if (!newterm(NULL, stdout, stdin))
        return false;
    if (!tigetstr("cup")) {
        endwin();
        return false;
    }
    /* ncurses does the same on SIGINT and SIGTERM. */
    atexit(restore_terminal);
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    curs_set(0);
    if (terminal_has_colour() && start_color() == OK && use_default_colors() == OK) {
        init_pair(BAR_PAIR, COLOR_CYAN, -1);
        init_pair(WARNING_PAIR, COLOR_YELLOW, -1);
    }
    return true;
}

bool screen_run(struct watch *watch, enum watch_span span, enum view_by by)
{
    struct screen screen = {.watch = watch, .span = span, .by = by, .time = watch->narrowing.time};

    if (!open_terminal())
        return false;
    do
        draw(&screen);
    while (wait_for_change(&screen));
    restore_terminal();
    return true;
}
