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
        """Runs it once. Fails on a wrong status or count, and returns the times that are off."""
        *killed, end = self.head["exit"]
        _, traces = self.work.trace("./program", status=-signal.Signals[end] if killed else int(end), timeout=60)
        report = support.report(traces, by="function" if self.timed else "category")
        shutil.rmtree(traces)
        if self.timed:
            self.check_calls(report)
        return self.wrong_times(report)

    def check_calls(self, report):
        calls = support.column(report, "calls")
        fixed = {name: count for name, count in calls.items() if name not in self.head.get("more", [])}
        if fixed != self.figures("calls"):
            raise AssertionError(f"the calls are {fixed}, not {self.figures('calls')}")

    def wrong_times(self, report):
        if self.timed and "unseen_end" in self.head:
            return []
        wrong = []
        for kind in ("self", "total") if self.timed else ("self",):
            times = support.column(report, f"{kind}_ns")
            for name, expected in self.figures(f"{kind}_ms").items():
                found = times.get(name, 0) / 1e6
                if abs(found - expected) > TOLERANCE * expected:
                    wrong.append(f"the {kind} time of {name} is {found:.0f} ms, not {expected}")
        return wrong
