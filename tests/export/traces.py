"""The made-up traces that the exports are tested on."""

import sys

from cli import made_up
from cli.made_up import sampled, thread, timed

AWKWARD_NAMES = [
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    "a;b",
    "two\nlines",
    "pass 2",
    'operator""_kg & \\',
    "größe\x1b[2J",
    "__proto__",
]

# 1000 ms: parser 450, memory 300 (200 for parser, 100 for codegen), codegen 200 and driver 50.
PARSE = timed("parse", 250, timed("lex", 200, calls=1200), sampled("arena_get", 200, "memory"), category="parser")
EMIT = timed("emit", 80, sampled("arena_get", 100, "memory"), category="codegen", calls=2, file="emit.c", line=7)
COMPILER = [
    thread(timed("main", 50, PARSE, EMIT, category="driver"), untraced_ms=100),
    thread(timed("emit", 120, category="codegen", calls=4, file="emit.c", line=7), name="worker", tid=101),
]

# 100 ms, of which 30 are CPU time.
WAITER = timed("main", 20, sampled("poll", 80, "loop", cpu_ms=10, waits={"epoll_wait": 65}), cpu_ms=20)

# The inner node is the time that relax spends in the OpenMP library.
OPENMP = timed("relax", 10, timed("relax", 30, category="(openmp)", calls=0), timed("row", 60), category="solver")

AWKWARD = [thread(timed(name, 1, category=name, file=name), name=name) for name in AWKWARD_NAMES]


def deep(depth):
    """Two functions that call each other, with 1 ms at each level."""
    sys.setrecursionlimit(depth + 1000)
    below = ()
    for level in reversed(range(depth)):
        below = (timed(("even", "odd")[level % 2], 1, *below),)
    return below


class TestCase(made_up.TestCase):
    def export(self, to, *arguments):
        """Returns the path of the export."""
        self.result = self.ttrace("export", "--to", to, "-o", f"out.{to}", *arguments)
        return self.work.folder / f"out.{to}"
