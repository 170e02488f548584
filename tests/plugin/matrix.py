"""What the plugin's tests share: running one test over many compilers and flags."""

import atexit
import functools
import itertools
import re
import statistics
import tempfile
from pathlib import Path

import support

PROGRAMS = Path(__file__).resolve().parent / "programs"
LEVELS = ["-O0", "-O2"]
GCCS = [compiler for compiler in support.COMPILERS if compiler.family == "gcc"]
CLANGS = [compiler for compiler in support.COMPILERS if compiler.family == "clang"]
# Debian's OpenMP libraries of two Clangs conflict, so only one Clang has its own.
OPENMP_COMPILERS = GCCS + [clang for clang in CLANGS if any(Path(clang.c).parents[1].glob("lib/libomp.so"))]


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


@functools.cache
def probe():
    """programs/probe.c, which stands in for the runtime, as an object file."""
    folder = tempfile.TemporaryDirectory(prefix="ttrace-probe-")
    atexit.register(folder.cleanup)
    common = ["abi/site_packing", "base/hash_index", "base/array", "base/memory_heap"]
    support.run("cc", "-r", "-fPIC", "-fexceptions", f"-I{support.SOURCE}", f"-I{support.PREFIX}/include",
                PROGRAMS / "probe.c", *(support.SOURCE / f"common/{name}.c" for name in common),
                "-o", f"{folder.name}/probe.o")
    return f"{folder.name}/probe.o"


def median_share(work, program, row):
    """A category's part of the traced time, in percent, as the median of three runs."""
    reports = [support.report(work.trace(program)[1], by="category") for _ in range(3)]
    return statistics.median(
        100 * support.column(report, "self_ns").get(row, 0) / max(report["traced_ns"], 1) for report in reports)


def stated_calls(source):
    """The counts that a program states for itself, in comments of the form `calls: NAME = 3`."""
    return {name: int(count) for name, count in re.findall(r"calls: (.+?) = (\d+)", source.read_text())}


def traced_calls(work, program):
    """Runs a program, which must say nothing on stderr, and returns the calls of its timed rows."""
    result, traces = work.trace(program)
    if result.stderr:
        raise AssertionError(result.stderr)
    calls = support.column(support.report(traces), "calls")
    return {name: count for name, count in calls.items() if count is not None}
