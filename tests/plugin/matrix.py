"""What the plugin's tests share: running one test over many compilers and flags."""

import functools
import itertools
import re
from pathlib import Path

import support

PROGRAMS = Path(__file__).resolve().parent / "programs"
LEVELS = ["-O0", "-O2"]
GCCS = [compiler for compiler in support.COMPILERS if compiler.family == "gcc"]
CLANGS = [compiler for compiler in support.COMPILERS if compiler.family == "clang"]


def over(*axes):
    """Runs a test once for each combination, as a subtest with a workspace of its own."""

    def decorate(test):
        @functools.wraps(test)
        def run_all(self):
            if not all(axes):
                self.skipTest("no back end for such a compiler was built")
            for values in itertools.product(*axes):
                with self.subTest(" ".join(map(str, values))):
                    self.work = self.new_workspace()
                    test(self, *values)

        return run_all

    return decorate


def stated_calls(source):
    """The counts that a program states for itself, in comments of the form `calls: NAME = 3`."""
    return {name: int(count) for name, count in re.findall(r"calls: (.+?) = (\d+)", source.read_text())}


def traced_calls(work, program, **options):
    """Runs a program, which must say nothing on stderr, and returns the calls of its timed rows."""
    result, traces = work.trace(program, **options)
    if result.stderr:
        raise AssertionError(result.stderr)
    calls = support.column(support.report(traces), "calls")
    return {name: count for name, count in calls.items() if count is not None}
