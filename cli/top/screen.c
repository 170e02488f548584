#include "cli/top/screen.h"

#include "cli/base/names.h"
#include "cli/base/text.h"
#include "cli/output/report.h"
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
    TABLE_EXTRA_LINES = 4, /* its titles, and the sums: traced, left out and untraced */
    MOST_NOTES = 3,
    BAR_PAIR = 1,
    WARNING_PAIR,
};

static const char view_keys[VIEW_KINDS] = {
    [VIEW_CATEGORY] = 'c', [VIEW_FUNCTION] = 'f', [VIEW_FILE] = 'i',
    [VIEW_THREAD] = 't',   [VIEW_PROCESS] = 'p',  [VIEW_DETAIL] = 'd',
};

struct screen {
    struct watch *watch;
    enum watch_span span;
    enum view_by by;
    enum view_by shown; /* what `by` came to */
    bool ended;
};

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
    put(TABLE_TOP + (int)line, (int)column, attributes_of(style), text);
}

static void draw_head(const struct screen *screen, const struct summary *summary)
{
    put_sentence(0, A_BOLD,
                 name_printf("%s: self time, %s", watch_subject(screen->watch),
                             watch_span_name(screen->watch, screen->span)));
    if (screen->ended)
        put_sentence(1, A_REVERSE, name_printf("%s Press q.", watch_end_sentence(screen->watch)));
    else if (!summary->traced_ns && !summary->left_out_ns)
        put_sentence(1, A_DIM, "No traced code ran.");
}

/* Draws them above the keys, and returns how many lines they took. */
static int draw_notes(const struct report *report)
{
    struct warnings warnings = warnings_of(report->summary);
    int count = 0;

    for (size_t i = 0; i < report->list.count && !count; i++) {
        if (report->list.rows[i].estimated)
            put_sentence(LINES - 2 - count++, A_DIM, "~ estimated from samples");
    }
    for (size_t i = 0; i < MIN(warnings.count, MOST_NOTES); i++)
        put_sentence(LINES - 2 - count++, COLOR_PAIR(WARNING_PAIR), warnings.sentences[i]);
    return count;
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
    for (enum view_by by = VIEW_CATEGORY; by < VIEW_KINDS; by++)
        column = put_key(column, view_keys[by], view_by_name(by), by == screen->shown);
    put_key(column, 'w', "whole", screen->span == WATCH_WHOLE);
}

static void draw(struct screen *screen)
{
    struct breakdown breakdown = watch_breakdown(screen->watch, screen->span, screen->by);
    struct report report = {.by = view_resolved(&breakdown.view),
                            .list = view_rows(&breakdown.view),
                            .summary = &breakdown.summary};

    screen->shown = report.by;
    erase();

    size_t room = (size_t)MAX(2, LINES - 1 - draw_notes(&report) - TABLE_TOP - TABLE_EXTRA_LINES);
    report_paint_rows(&report, report.list.count <= room ? report.list.count : room - 1,
                      paint_cell);
    draw_head(screen, &breakdown.summary);
    draw_keys(screen);
    refresh();
    free(report.list.rows);
    breakdown_free(&breakdown);
}

static void obey(struct screen *screen, int key)
{
    if (key == '\t')
        screen->by = screen->shown + 1 < VIEW_KINDS ? screen->shown + 1 : VIEW_CATEGORY;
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
    if (!screen->ended && watch_wait_ms(screen->watch) == 0)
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
    struct screen screen = {.watch = watch, .span = span, .by = by};

    if (!open_terminal())
        return false;
    do
        draw(&screen);
    while (wait_for_change(&screen));
    restore_terminal();
    return true;
}
