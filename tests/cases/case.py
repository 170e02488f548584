"""One program of programs/, built one way, and held against the answer in its head.

The head has lines of the form `// KEY: VALUE`, which may repeat:

    flags              more compiler flags
    library            also build the file with -DLIBRARY, as a shared library of this name
    exit               the status, or `signal NAME`
    calls              every row of the report by function, with its exact count
    more               rows whose count is not fixed
    self_ms, total_ms  times
    unseen_end         the process ends with no warning, so its last timed scopes have no known end

Timed, the filter includes t_*. Sampled, each of those has a category of its own name, and only
`exit` and `self_ms` apply.
"""

import re
import shutil
import signal
from pathlib import Path

import support
from support.kept_builds import kept_build
from support.medians import wrong_medians

PROGRAMS = Path(__file__).resolve().parent / "programs"
TOLERANCE = 0.15


def read_head(source):
    head = {}
    for key, value in re.findall(r"^// ([a-z_]+)(?::(.*))?$", source.read_text(), re.MULTILINE):
        head[key] = head.get(key, []) + value.split()
    return head


class Case:
    def __init__(self, source, compiler, level, mode):
        self.source, self.compiler, self.level, self.timed = source, compiler, level, mode == "timed"
        self.head = read_head(source)
        self.name = f"{source.stem}_{compiler}{level}_{mode}".replace("-", "_")
        self.work = None

    def figures(self, key):
        return {name: int(value) for name, value in (word.split("=") for word in self.head.get(key, []))}

    def filter_text(self):
        if self.timed:
            return "include t_*\n"
        return "".join(f"category {name} {name}\n" for name in [*self.figures("calls"), *self.head.get("more", [])])

    def build(self):
        arguments = [self.level, self.source, *self.head.get("flags", [])]
        outputs = {name: [*arguments, "-DLIBRARY", "-shared", "-fPIC"] for name in self.head.get("library", [])}
        outputs["program"] = arguments
        inputs = [self.source, PROGRAMS / "spin.h"]
        self.work = kept_build(self.name, self.compiler, outputs, self.filter_text(), inputs)

    def run(self):
        """Runs it once. Fails on a wrong status or count, and returns its times in ms."""
        *killed, end = self.head["exit"]
        _, traces = self.work.trace("./program", status=-signal.Signals[end] if killed else int(end), timeout=60)
        report = support.report(traces, by="function" if self.timed else "category")
        shutil.rmtree(traces)
        if self.timed:
            self.check_calls(report)
        kinds = ("self", "total") if self.timed else ("self",)
        return {(kind, name): ns / 1e6 for kind in kinds for name, ns in support.column(report, f"{kind}_ns").items()}

    def check_calls(self, report):
        calls = support.column(report, "calls")
        fixed = {name: count for name, count in calls.items() if name not in self.head.get("more", [])}
        if fixed != self.figures("calls"):
            raise AssertionError(f"the calls are {fixed}, not {self.figures('calls')}")

    def expected_times(self):
        kinds = ("self",) if not self.timed else () if "unseen_end" in self.head else ("self", "total")
        return {(kind, name): ms for kind in kinds for name, ms in self.figures(f"{kind}_ms").items()}

    def wrong_times(self):
        """The figures whose median is off, as shares of what they should be."""

        def run():
            found = self.run()
            return {key: found.get(key, 0) / ms for key, ms in self.expected_times().items()}

        return wrong_medians(run, lambda _, share: abs(share - 1) <= TOLERANCE)
