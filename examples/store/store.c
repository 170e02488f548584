/* A small store of scores, here to be traced: see docs/latency.md. It makes up its own requests,
 * some 20,000 a second, until it is killed. Nearly all are quick. One in 100,000 also has to sort
 * the scores and write them out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ttrace.h>
#include <unistd.h>

enum { PLAYERS = 2000000, MOST_UNSAVED = 100000, BATCH = 25 };

struct request {
    long player, score;
};

static long scores[PLAYERS], ranking[PLAYERS];
static int unsaved;

static struct request parse_request(const char *line)
{
    char *rest;
    long player = strtol(line, &rest, 10);

    return (struct request){player % PLAYERS, strtol(rest, NULL, 10)};
}

static int descending(const void *left, const void *right)
{
    long a = *(const long *)left, b = *(const long *)right;
    return (a < b) - (a > b);
}

static void sort_ranking(void)
{
    memcpy(ranking, scores, sizeof scores);
    qsort(ranking, PLAYERS, sizeof *ranking, descending);
}

static void write_ranking(void)
{
    FILE *file = tmpfile();

    if (!file || !fwrite(ranking, sizeof ranking, 1, file) || fflush(file) || fsync(fileno(file)))
        exit(1);
    fclose(file);
}

static void handle_request(const char *line)
{
    struct request request = parse_request(line);

    TTRACE_DETAIL("player %ld", request.player);
    scores[request.player] = request.score;
    if (++unsaved == MOST_UNSAVED) {
        ttrace_mark("saving the ranking");
        sort_ranking();
        write_ranking();
        unsaved = 0;
    }
}

int main(void)
{
    char line[48];

    for (int player = 0; player < PLAYERS; player++)
        scores[player] = random();
    for (;;) {
        for (int count = 0; count < BATCH; count++) {
            snprintf(line, sizeof line, "%ld %ld", random() % 1000, random());
            handle_request(line);
        }
        ttrace_counter("unsaved", unsaved);
        usleep(1000);
    }
}
