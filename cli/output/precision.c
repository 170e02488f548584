#include "cli/output/precision.h"

#include "cli/base/names.h"
#include "cli/output/human.h"

#include <math.h>

#define TOLERATED_MARGIN 0.1 /* of a leading row's own time */
#define LEADING_SHARE 0.1    /* of all rows; the longest row leads whatever it has */
#define HOPELESS_MARGIN 0.25 /* of all rows */

enum { MOST_ADVISED_RUNS = 20 };

static double known_margin(const struct figures *figures, enum time_kind time)
{
    uint64_t margin_ns = figures_margin(figures, time);

    return margin_ns == PROFILE_UNKNOWN ? 0 : (double)margin_ns;
}

/* A margin shrinks with the square root of the number of samples. */
static const char *remedy(double relative_margin, enum time_kind time,
                          const struct summary *summary)
{
    double factor = ceil(pow(relative_margin / TOLERATED_MARGIN, 2));

    if (summary->is_window)
        return "Choose a longer stretch of time.";
    if (summary_is_from_perf(summary))
        return "Run it for longer, or raise the rate with --perf=HZ.";

    const char *ways[3] = {"Run it for longer"};
    size_t count = 1;
    if (factor <= MOST_ADVISED_RUNS)
        ways[count++] = name_printf("add up several runs with 'ttrace run --repeat %.0f'", factor);
    /* Even a timed function's CPU time and waiting come from samples. */
    if (time == TIME_WALL)
        ways[count++] = "time the function exactly with 'include'";
    return name_printf("%s.", name_list(ways, count, ", or "));
}

struct precision precision_of(const struct row_list *list, enum view_by by,
                              const struct summary *summary)
{
    double sum_ns = (double)figures_time(&list->sum, list->time), widest_ns = 0, worst = 0;
    size_t worst_row = 0;

    for (size_t i = 0; i < list->count; i++) {
        double ns = (double)row_list_ns(list, i);
        double margin_ns = known_margin(&list->rows[i].figures, list->time);

        widest_ns = fmax(widest_ns, margin_ns);
        if (ns > 0 && (!i || ns >= LEADING_SHARE * sum_ns) && margin_ns / ns > worst) {
            worst = margin_ns / ns;
            worst_row = i;
        }
    }
    /* Intervals are not ranked, and each is short by design: only their sum needs enough samples.
     */
    if (by == VIEW_INTERVAL)
        worst = sum_ns > 0 ? (widest_ns = known_margin(&list->sum, list->time)) / sum_ns : 0;
    if (worst <= (by == VIEW_INTERVAL ? HOPELESS_MARGIN : TOLERATED_MARGIN))
        return (struct precision){PRECISION_GOOD, NULL};
    if (widest_ns > HOPELESS_MARGIN * sum_ns ||
        known_margin(&list->rows[0].figures, list->time) >= (double)row_list_ns(list, 0))
        return (struct precision){
            PRECISION_NONE,
            name_printf(
                "Too few samples for a breakdown: margins are up to %s in %s, so these rows say "
                "only what was seen. %s",
                human_duration((uint64_t)widest_ns).text, human_duration((uint64_t)sum_ns).text,
                remedy(worst, list->time, summary))};
    return (struct precision){PRECISION_ROUGH,
                              name_printf("Few samples: %s has a margin of %.0f%% of its time. %s",
                                          list->rows[worst_row].name, ceil(100 * worst),
                                          remedy(worst, list->time, summary))};
}
