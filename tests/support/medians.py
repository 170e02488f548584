"""Judges times by their median, since other work on the machine can spoil any one run."""

import statistics

MOST_RUNS = 7
LEAD = 2


def wrong_medians(run, is_right):
    """Returns each figure whose median is wrong, with its values.

    `run()` gives a dict of figures, in which a missing one is 0, and `is_right(key, value)` judges one.
    The runs stop once every figure has been right twice more often than wrong.
    """
    runs = []
    while len(runs) < MOST_RUNS:
        runs.append(run())
        values = {key: [figures.get(key, 0) for figures in runs] for key in set().union(*runs)}
        leads = (sum(1 if is_right(key, value) else -1 for value in values[key]) for key in values)
        if min(leads, default=len(runs)) >= LEAD:
            break
    return {key: values[key] for key in values if not is_right(key, statistics.median(values[key]))}
