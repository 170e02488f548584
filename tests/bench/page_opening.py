"""The rows on the HTML report: how long a very large one takes to write, to open and to answer."""

import os
import random
import statistics
import sys
import time
from collections.abc import Iterator

from common import HERE, Bench, Row, output_of

THREADS, JOBS, STEPS = 16, 125, 24  # with its own, each job of each thread has 25 call paths
HOUR_MS = 3_600_000
STRETCHES = 8  # of each path; together more than the runtime keeps of an hour
TRIES = 5

# Calls back with the page's clock, which starts with the navigation, once the next picture is drawn.
WHEN_DRAWN = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now() / 1000)))"
CHOOSE_WINDOW = "const now = performance.now(); view.change({from: '600s', until: '900s'}); return now / 1000"


def hour_long_trace() -> str:
    """Made up, since a real one would take the hour. A third of the time is waiting."""
    from cli import made_up

    turns = JOBS * (STEPS + 1) * STRETCHES
    turn_ms = HOUR_MS // turns
    shuffled = random.Random(1)

    def thread(number: int) -> dict[str, object]:
        free_turns = shuffled.sample(range(turns), turns)

        def node(name: str, category: int, *callees: made_up.Node) -> made_up.Node:
            starts = sorted(free_turns.pop() * turn_ms for _ in range(STRETCHES))
            ms, wait = STRETCHES * turn_ms, "futex" if category % 3 == 0 else ""
            return made_up.timed(
                name, ms, *callees, category=f"part_{category}", calls=1000, cpu_ms=0 if wait else ms, margin_ms=(0, 9, 9),
                waits={wait: ms} if wait else {},
                stretches=[made_up.stretch(start, start + turn_ms, wait=wait) for start in starts],
            )  # fmt: skip

        jobs = [
            node(f"app::Job{number}_{job}::run", 1, *(node(f"app::Step{step}::run", step % 9) for step in range(STEPS)))
            for job in range(JOBS)
        ]
        return made_up.thread(*jobs, name=f"worker-{number}", tid=100 + number, life_ms=(0, HOUR_MS))

    return made_up.trace(*map(thread, range(THREADS)))


def page_rows(bench: Bench) -> Iterator[Row]:
    # The made-up traces and the browser are the tests', which find the build in the environment.
    sys.path.append(str(HERE.parent))
    os.environ.update(TTRACE_TEST_PREFIX=str(bench.prefix), TTRACE_TEST_COMPILERS="")
    from export import browser

    trace, page = bench.work / "hour.json", bench.work / "hour.html"
    trace.write_text(hour_long_trace())
    began = time.perf_counter()
    output_of([bench.ttrace, "export", "--to", "html", "-o", page, trace])
    written = f"{time.perf_counter() - began:.1f} s, {page.stat().st_size / 1e6:.0f} MB"
    yield Row("a page of 50,000 paths, 16 threads and an hour", "", [written])

    opening, choosing = [], []
    with browser.start() as driver:
        for _ in range(TRIES):
            driver.get("about:blank")
            driver.get(page.as_uri())
            opening.append(driver.execute_async_script(WHEN_DRAWN))
            began = driver.execute_script(CHOOSE_WINDOW)
            choosing.append(driver.execute_async_script(WHEN_DRAWN) - began)
            if not driver.execute_script("return document.getElementById('window-options').textContent"):
                raise SystemExit(f"bench: {page} did not take the window")
    yield Row("opening it in Chromium", "2 s", [f"{statistics.median(opening):.2f} s"])
    yield Row("choosing a window in it", "", [f"{statistics.median(choosing):.2f} s"])
