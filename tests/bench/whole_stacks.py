"""The rows on `ttrace run --perf`, beside `perf record` at the same rates."""

import json
import math
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import workloads
from common import COMPILERS, Bench, Command, Row, cpu_seconds, output_of, start
from reference import REFERENCE_FLAGS, Categories, Shares, as_shares, mean, perf_shares, points_misplaced
from slow_down import scheduled_seconds
from workloads import Workload, build

ROUNDS = 7
RUNS = 5
HIGH_RATE = 4999
SLOW_DOWN_TARGETS = {250: "1.01 ± 0.02", 999: "1.04 ± 0.02", HIGH_RATE: ""}
MANY_SAMPLES = 30_000
PERF_MODES = {"perf with stacks": ["--call-graph", "dwarf"], "without": []}


def under_ttrace(bench: Bench, rate: int, *options: str | Path) -> Command:
    return [bench.ttrace, "run", f"--perf={rate}", *options, "-o", bench.empty_folder("traces"), "--"]


def under_perf(bench: Bench, rate: int, options: list[str]) -> Command:
    data = bench.empty_folder("traces") / "perf.data"
    return ["perf", "record", "-q", "-N", "-B", "-e", "cpu-clock", "-F", str(rate), *options, "-o", data, "--"]


class Watched:
    """A command under a sampler. A shell between the two says when the command starts and ends, and
    how much CPU time it took. The constructor returns at the command's start."""

    def __init__(self, sampler: Command, command: Command) -> None:
        shell = ["bash", "-c", 'echo $$; "$@" >/dev/null || exit; times; cat', "bash"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*sampler, *shell, *command], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.shell_pid = int(self.read_line())

    def read_line(self) -> bytes:
        if not (self.process.stdout and (line := self.process.stdout.readline())):
            raise SystemExit(f"bench: {self.process.args!r} failed")
        return line

    def sampler_seconds(self) -> float:
        """Its CPU time so far, with that of the perf that it started."""
        children = map(int, output_of(["pgrep", "--parent", str(self.process.pid)]).split())
        return sum(scheduled_seconds(Path(f"/proc/{pid}")) for pid in (self.process.pid, *children) if pid != self.shell_pid)

    def command_seconds(self) -> float:
        """Returns at the command's end."""
        self.read_line()  # the shell's own time
        return sum(60 * int(minutes) + float(rest) for minutes, rest in re.findall(rb"(\d+)m([\d.]+)s", self.read_line()))

    def finish(self) -> None:
        """Lets the shell end, and returns at the sampler's end."""
        self.process.communicate()
        if self.process.returncode:
            raise SystemExit(f"bench: {self.process.args!r} failed")


def one_round(sampler: Command, command: Command, turn: int) -> tuple[float, float]:
    """The slow-down, taken as slow_down.py takes it, and the sampler's CPU time over the plain run's."""
    cores = sorted(os.sched_getaffinity(0))
    on_shared, on_spare = (["taskset", "-c", str(cores[(turn + step) % 2])] for step in (0, 1))
    sampled = Watched([*on_spare, *sampler, *on_shared], command)
    plain = start([*on_shared, *command])
    start_up = sampled.sampler_seconds()
    plain_seconds, seconds = cpu_seconds(plain), sampled.command_seconds()
    beside = sampled.sampler_seconds() - start_up
    sampled.finish()
    return seconds / plain_seconds, beside / plain_seconds


def cost_rows(bench: Bench, command: Command, rate: int) -> Iterator[Row]:
    samplers = [partial(under_ttrace, bench, rate), *(partial(under_perf, bench, rate, mode) for mode in PERF_MODES.values())]
    rounds = [[one_round(sampler(), command, turn) for sampler in samplers] for turn in range(ROUNDS)]
    for at, (what, target, form) in enumerate([
        ("slow-down", SLOW_DOWN_TARGETS[rate], "{:.2f}"),
        ("the sampler, of one core", "", "{:.1%}"),
    ]):
        own, *others = (form.format(statistics.median(one[at] for one in found)) for found in zip(*rounds))
        yield Row(f"--perf={rate}: {what}", target, [own], ", ".join(map(" ".join, zip(PERF_MODES, others))))


def ttrace_shares(bench: Bench, workload: Workload, command: Command) -> Shares:
    output_of([*under_ttrace(bench, HIGH_RATE, "--categories", workload.filter_file), *command])
    report = json.loads(output_of([bench.ttrace, "report", "--format", "json", bench.work / "traces"]))
    return as_shares({row["name"]: row["self_ns"] for row in report["rows"]})


def misplaced(bench: Bench, workload: Workload, command: Command) -> str:
    categories = Categories(workload.filter_file)
    truth, found = zip(*((perf_shares(categories, command), ttrace_shares(bench, workload, command)) for _ in range(RUNS)))
    return f"{points_misplaced(mean(list(found)), mean(list(truth))):.1f}"


def wait_for_the_report(bench: Bench, command: Command) -> str:
    runs = math.ceil(MANY_SAMPLES / HIGH_RATE / cpu_seconds(start(command)))
    repeated = ["bash", "-c", f'for _ in {{1..{runs}}}; do "$@" || exit; done', "bash", *command]
    peak = bench.work / "peak"
    run = Watched(["/usr/bin/time", "--format=%M", "--output", peak, *under_ttrace(bench, HIGH_RATE)], repeated)
    run.command_seconds()
    ended = time.perf_counter()
    run.finish()
    return f"{time.perf_counter() - ended:.1f} s, {int(peak.read_text()) * 1024 / 1e6:.0f} MB"


def commands_of(bench: Bench, workload: Workload) -> list[Command]:
    """One for each compiler."""
    programs = (build(bench, workload, compiler, "reference", REFERENCE_FLAGS).program for compiler in COMPILERS)
    return [[program, *workload.arguments] for program in programs]


def perf_rows(bench: Bench) -> Iterator[Row]:
    duktape = workloads.duktape()
    commands = commands_of(bench, duktape)
    for rate in SLOW_DOWN_TARGETS:
        yield from cost_rows(bench, commands[0], rate)
    yield Row(f"--perf={HIGH_RATE}: points misplaced", "2.5", [misplaced(bench, duktape, command) for command in commands])
    for name, each in [("Duktape", commands), ("JSON", commands_of(bench, workloads.json_for_cxx(bench)))]:
        figures = [wait_for_the_report(bench, command) for command in each]
        yield Row(f"{name}: the report on {MANY_SAMPLES:,} samples", "10 s, 500 MB", figures)
