"""The rows on how true sampled figures stay, when the program waits and shares its cores."""

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import COMPILERS, HERE, Bench, Row, output_of, start
from reference import as_shares, points_misplaced
from slow_down import sampler_share

PARTS = ("first", "second", "rest")
SECONDS = 10
IDLE_THREADS = 2000
SETTINGS = ("quiet", "one core", "two busy processes")
Figures = dict[str, float]


@dataclass
class Run:
    true: dict[str, Figures]  # by the kind of time
    rows: dict[str, dict[str, Any]]  # likewise
    kernel_cpu_ns: float
    cpu_ns: float

    def points(self, kind: str) -> float:
        found = {name: row["self_ns"] for name, row in self.rows[kind].items()}
        return points_misplaced(as_shares(found), as_shares(self.true[kind]))

    def margins_hold(self) -> Iterator[bool]:
        for kind, rows in self.rows.items():
            for name in rows.keys() & PARTS:
                yield abs(rows[name]["self_ns"] - self.true[kind][name]) <= rows[name]["margin_ns"]


@contextlib.contextmanager
def setting(name: str) -> Iterator[None]:
    """One of SETTINGS, for all that is started meanwhile."""
    cores = os.sched_getaffinity(0)
    busy = [start(["sh", "-c", "while :; do :; done"]) for _ in range(2 * (name == "two busy processes"))]
    try:
        os.sched_setaffinity(0, {max(cores)} if name == "one core" else cores)
        yield
    finally:
        os.sched_setaffinity(0, cores)
        for process in busy:
            process.kill()
            process.wait()


def build(bench: Bench) -> Path:
    filter_file, program = bench.work / "shapes.filter", bench.work / "shapes"
    filter_file.write_text("".join(f"category {name} {name}\n" for name in (*PARTS, "idle")))
    source = HERE.parent / "runtime/programs/shapes.c"
    output_of([COMPILERS[0].c, "-O2", "-pthread", *bench.plugin_flags(filter_file), source, "-o", program])
    return program


def bursts(bench: Bench, program: Path, burst_us: int, seconds: int, idle_threads: int) -> list[str]:
    """It works for three parts in one function and one in another, and sleeps as long again."""
    numbers = burst_us * 3 // 4, burst_us // 4, burst_us, seconds * 1_000_000 // (2 * burst_us + 60), idle_threads
    return ["env", f"TTRACE_OUTPUT={bench.work}/shapes.json", str(program), "plain", *map(str, numbers)]


def measure(bench: Bench, program: Path, burst_us: int, idle_threads: int) -> Run:
    true = json.loads(output_of(bursts(bench, program, burst_us, SECONDS, idle_threads)))
    # The program's own clocks leave out what the idle threads use as they start.
    report = [bench.ttrace, "report", "--format", "json", "--thread", str(true["main_id"]), bench.work / "shapes.json"]
    reports = {kind: json.loads(output_of([*report, "--time", kind])) for kind in ("wall", "cpu")}
    rows = {kind: {row["name"]: row for row in report["rows"]} for kind, report in reports.items()}
    return Run(true, rows, true["main_cpu"], reports["cpu"]["thread_ns"])


def truth_rows(bench: Bench) -> Iterator[Row]:
    program = build(bench)
    for name in SETTINGS:
        with setting(name):
            runs = {
                (burst_us, idle): measure(bench, program, burst_us, idle)
                for idle in (0, IDLE_THREADS)
                for burst_us in (100, 1000, 10_000)
            }
            share = sampler_share(bursts(bench, program, 10_000, 68, IDLE_THREADS), 5)
        error = max(abs(run.cpu_ns / run.kernel_cpu_ns - 1) for (_, idle), run in runs.items() if not idle)
        yield Row(f"{name}: CPU time against the kernel's", "3%", [f"{error:.1%}"])
        for (burst_us, idle), run in runs.items():
            what = f"{name}: bursts of {burst_us} µs{f', {idle:,} idle' if idle else ''}: wall, CPU"
            yield Row(what, "5 points", [f"{run.points('wall'):.1f}, {run.points('cpu'):.1f}"])
        yield Row(f"{name}: the sampler beside {IDLE_THREADS:,} idle", "2%", [f"{share:.1%}"])
        held = [holds for run in runs.values() for holds in run.margins_hold()]
        yield Row(f"{name}: margins that miss the true value", "15%", [f"{held.count(False)} of {len(held)}"])
