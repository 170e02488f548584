"""What the tests of `ttrace run --perf` share. Their programs print the CPU time of each part, by
the thread's own clock, and that is what the traces are compared with."""

import functools
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import support
from support import TTRACE

PROGRAMS = Path(__file__).resolve().parent / "programs"
COMPILERS = support.representatives(support.SYSTEM_COMPILERS)
CC, CXX = (COMPILERS[0].c, COMPILERS[0].cxx) if COMPILERS else ("cc", "c++")


@functools.cache
def refusal(*wrapper):
    """What perf says if it may not sample, or None."""
    command = "perf record -q -N -B --no-bpf-event -e cpu-clock:u -o /dev/null true".split()
    result = support.run(*wrapper, *command, status=None)
    if not result.returncode:
        return None
    message = f"perf may not sample here, so its tests are skipped: {' '.join(result.stderr.split())[:200]}"
    print(message, file=sys.stderr)
    return message


def machine_times():
    """How long all processors have worked, and how long the host and interrupts have had them."""
    user, nice, system, _, _, *taken = map(int, Path("/proc/stat").read_text().split()[1:9])
    return user + nice + system, sum(taken)


class Sampled:
    """A finished `ttrace run --perf`."""

    def __init__(self, result, traces):
        self.result, self.traces = result, traces
        self.clock_ms = {name: float(ms) for name, ms in re.findall(r"(?m)^(\S+) (\d+\.\d{3})$", result.stdout)}
        self.notes = [line for line in result.stderr.splitlines() if "the traces are in" not in line]

    def self_ms(self, by, *options):
        rows = support.report(self.traces, by=by, options=options)["rows"]
        found = Counter()
        for row in rows:
            found[row["name"]] += row["self_ns"] / 1e6
        return found

    def callers_ms(self, name):
        rows = support.answer("callers", "--by", "function", name, self.traces)["rows"]
        return {row["name"]: row["self_ns"] / 1e6 for row in rows}

    @functools.cached_property
    def folded(self):
        lines = support.run(TTRACE, "export", "--to", "folded", "-o", "-", self.traces).stdout.splitlines()
        return [line.rpartition(" ")[::2] for line in lines]

    def under_ms(self, pattern):
        """The time of the stacks that start with this regular expression, as in "main;parse"."""
        return sum(int(ns) for stack, ns in self.folded if re.match(f"(?:{pattern})(;|$)", stack)) / 1e6


class TestCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.machine_times = machine_times()

    def need_perf(self, *wrapper):
        if refusal(*wrapper):
            self.skipTest(refusal(*wrapper))

    def build_stacks(self, *flags, compiler=CC, output="stacks"):
        self.work.run(compiler, "-O2", "-pthread", *flags, PROGRAMS / "stacks.c", "-ldl", "-o", output)
        return self.work.folder / output

    def sample(self, *command, options=(), rate="--perf", **run_options):
        self.need_perf()
        traces = Path(tempfile.mkdtemp(prefix="traces-", dir=self.work.folder))
        self.machine_times = machine_times()
        return Sampled(self.work.run(TTRACE, "run", rate, *options, "-o", traces, "--", *command, **run_options), traces)

    def assert_near(self, found_ms, true_ms, what=""):
        """perf counts time that a host takes away, and a thread's clock does not. ttrace can take that
        off a whole run, but not off the part that lost it."""
        worked, taken = (now - before for now, before in zip(machine_times(), self.machine_times))
        self.assertAlmostEqual(found_ms, true_ms, delta=(0.25 + 2 * taken / (worked + 1)) * true_ms + 5, msg=what)
