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
    LEAST_ROWS = 4, /* of the list, before the waiting gets any */
    MOST_NOTES = 3,
    PROSE_DIVISOR = 8, /* of the screen's lines, for those of one note or of the keys */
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

static int most_prose_lines(void)
{
    return MAX(LINES / PROSE_DIVISOR, 1);
}

/* Wraps a sentence over a few lines, and returns how many. Below the screen, it only counts. */
static int put_wrapped(int first_line, attr_t attributes, const char *sentence)
{
    char *text = text_escape(sentence);
    int count = 0;

    for (char *rest = text; rest && count < most_prose_lines(); count++) {
        const char *line = text_next_line(&rest, (size_t)COLS);

        if (first_line + count < LINES)
            put(first_line + count, 0, attributes, line);
    }
    free(text);
    return count;
}

static int lines_of(const char *sentence)
{
    return put_wrapped(LINES, A_NORMAL, sentence);
}

/* Returns its first line. */
static int put_above(int line, attr_t attributes, const char *sentence)
{
    line -= lines_of(sentence);
    put_wrapped(line, attributes, sentence);
    return line;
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

/* Draws them above that line, and returns their first. */
static int draw_notes(const struct report *report, int line)
{
    struct warnings warnings = warnings_of(report->summary, report->list.time);
    const char *imprecise = precision_of(&report->list, report->by, report->summary).sentence;

    if (report_has_estimates(report, report->list.count))
        line = put_above(line, A_DIM, warnings_estimate_note(report->summary));
    if (imprecise)
        line = put_above(line, COLOR_PAIR(WARNING_PAIR), imprecise);
    for (size_t i = 0; i < MIN(warnings.count, MOST_NOTES); i++)
        line = put_above(line, COLOR_PAIR(WARNING_PAIR), warnings.sentences[i]);
    return line;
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
    const char *sentence = waiting ? report_waiting_sentence(report) : "";
    int room = lines - REPORT_LIST_EXTRA_LINES, top = 1 + lines_of(sentence);
    int waiting_lines =
        waiting ? top + REPORT_WAITING_EXTRA_LINES + (int)MIN(waiting, WAITING_ROWS) : 0;

    if (room - waiting_lines < LEAST_ROWS)
        waiting_lines = 0;

    size_t shown = rows_that_fit(report_rows_count(report, &report->list), room - waiting_lines);
    size_t end = TABLE_TOP + report_rows_print(report, &report->list, shown, paint_cell, TABLE_TOP);
    if (waiting_lines) {
        put_wrapped((int)end + 1, A_NORMAL, sentence);
        report_rows_print(report, &report->waiting, waiting, paint_cell, end + (size_t)top);
    } else {
        put_sentence(1, A_NORMAL, sentence);
    }
}

struct pen {
    int line, column;
};

static void put_key(struct pen *pen, char key, const char *meaning, bool active)
{
    attr_t attributes = active ? A_REVERSE : A_NORMAL;

    if (pen->column + 2 + (int)strlen(meaning) > COLS)
        *pen = (struct pen){pen->line + 1, 0};
    if (pen->line < LINES) {
        if (!pen->column)
            put_sentence(pen->line, A_NORMAL, "");
        put(pen->line, pen->column, attributes | A_BOLD, (char[]){key, ' ', '\0'});
        put(pen->line, pen->column + 2, attributes, meaning);
    }
    pen->column += 2 + (int)strlen(meaning) + 2;
}

/* Returns how many lines all of them need. Below the screen, it only counts. */
static int draw_keys(const struct screen *screen, int first_line)
{
    struct pen pen = {first_line, 0};

    put_key(&pen, 'q', "quit", false);
    put_key(&pen, 'w', "whole", shown_span(screen) == WATCH_WHOLE);
    put_key(&pen, 'm', time_name(screen->shown_time), false);
    for (enum view_by by = VIEW_CATEGORY; by < VIEW_KINDS; by++)
        put_key(&pen, view_keys[by], view_by_name(by), by == screen->shown);
    return pen.line + 1 - first_line;
}

static void draw(struct screen *screen)
{
    struct breakdown breakdown = watch_breakdown(screen->watch, shown_span(screen), screen->by);
    struct report report = breakdown_report(
        &breakdown, screen->by == VIEW_WAIT ? (struct time_choice){0} : screen->time, FORMAT_TABLE);

    screen->shown = report.by;
    screen->shown_time = report.fault ? screen->time.time : report.list.time;

    int key_lines = draw_keys(screen, LINES), keys_top = LINES - MIN(key_lines, most_prose_lines());
    erase();
    if (!report.fault)
        draw_tables(&report, draw_notes(&report, keys_top) - TABLE_TOP);
    draw_head(screen, &report);
    draw_keys(screen, keys_top);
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
