"""The rows on real programs: slow-down, truth, compile time and code size."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import peers
import workloads
from common import COMPILERS, Bench, Command, Compiler, Row, output_of
from reference import REFERENCE_FLAGS, Categories, Shares, as_shares, mean, perf_shares, points_misplaced
from slow_down import compile_slow_down, slow_down
from workloads import Workload, build

RUNS = 5
TICKED_SECONDS = 5  # in each of the runs, since ticks come less often than the sampler does
SLOW_DOWN_TARGETS = {"Duktape": "1.07", "Lua": "1.09", "JSON": "1.06"}


def traced(traces: Path, program: Path, workload: Workload) -> Command:
    return ["env", f"TTRACE_OUTPUT={traces}", program, *workload.arguments]


def slow_down_of(bench: Bench, workload: Workload, plain: Path, instrumented: Path) -> str:
    commands = ["env", plain, *workload.arguments], traced(bench.empty_folder("traces"), instrumented, workload)
    if output_of(commands[0]) != output_of(commands[1]):
        raise SystemExit(f"bench: traced, {workload.name} prints something else")
    return f"{slow_down(*commands):.2f}"


def ttrace_shares(bench: Bench, program: Path, workload: Workload, signal: str, seconds: float) -> Shares:
    """It runs the program once, and again until that time is over."""
    traces, end = bench.empty_folder("traces"), time.monotonic() + seconds
    while not any(traces.iterdir()) or time.monotonic() < end:
        output_of(["env", f"TTRACE_SIGNAL={signal}", *traced(traces, program, workload)])
    report = json.loads(output_of([bench.ttrace, "report", "--by", "category", "--format", "json", traces]))
    return as_shares({row["name"]: row["self_ns"] for row in report["rows"]})


def misplaced(bench: Bench, workload: Workload, compiler: Compiler, instrumented: Path) -> list[str]:
    """By the sampler, and by ticks."""
    debugged = build(bench, workload, compiler, "reference", REFERENCE_FLAGS)
    categories = Categories(workload.filter_file)
    sampled, ticked, truth = [], [], []
    for _ in range(RUNS):
        truth.append(perf_shares(categories, [debugged.program, *workload.arguments]))
        sampled.append(ttrace_shares(bench, instrumented, workload, "auto", 0))
        ticked.append(ttrace_shares(bench, instrumented, workload, "always", TICKED_SECONDS))
    return [f"{points_misplaced(mean(found), mean(truth)):.1f}" for found in (sampled, ticked)]


def as_library(bench: Bench, workload: Workload, compiler: Compiler, name: str, flags: list[str]) -> Path:
    """The first source is the program, and the rest its library."""
    built = build(bench, workload, compiler, name, ["-fPIC", *flags])
    library = built.program.with_name("libworkload.so")
    output_of([compiler.c, "-shared", *built.objects[1:], "-lm", "-o", library])
    output_of([compiler.c, built.objects[0], library, "-o", built.program])
    return built.program


def measure_workload(bench: Bench, workload: Workload, compiler: Compiler) -> Iterator[tuple[str, str, str]]:
    flags = bench.plugin_flags(workload.filter_file)
    plain = build(bench, workload, compiler, "plain", [])
    sampled = build(bench, workload, compiler, "sampled", flags)
    yield "slow-down", SLOW_DOWN_TARGETS[workload.name], slow_down_of(bench, workload, plain.program, sampled.program)
    by_sampler, by_ticks = misplaced(bench, workload, compiler, sampled.program)
    yield "points misplaced", "5", by_sampler
    yield "the same with TTRACE_SIGNAL=always", "4", by_ticks
    if workload.name == "Duktape":
        libraries = (as_library(bench, workload, compiler, *form) for form in [("lib", []), ("sampled-lib", flags)])
        yield "slow-down as a shared library", "1.12", slow_down_of(bench, workload, *libraries)
        phases = build(bench, workload, compiler, "phases", bench.plugin_flags(workloads.duktape("phases.filter").filter_file))
        yield "slow-down with timed phases", "1.01 ± 0.03", slow_down_of(bench, workload, plain.program, phases.program)
    yield "compile time", "+20%", f"{compile_slow_down(plain.compile_commands, sampled.compile_commands) - 1:+.0%}"
    yield "code size", "+28%", f"{sampled.code_bytes() / plain.code_bytes() - 1:+.0%}"


def rows_of(bench: Bench, workload: Workload, peer_notes: dict[str, str]) -> Iterator[Row]:
    figures: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for compiler in COMPILERS:
        for what, target, figure in measure_workload(bench, workload, compiler):
            figures[what, target].append(figure)
    for (what, target), found in figures.items():
        yield Row(f"{workload.name}: {what}", target, found, peer_notes.get(what, ""))


def duktape_rows(bench: Bench) -> Iterator[Row]:
    return rows_of(bench, workloads.duktape(), peers.on_duktape(bench))


def lua_rows(bench: Bench) -> Iterator[Row]:
    return rows_of(bench, workloads.lua(bench), {})


def json_rows(bench: Bench) -> Iterator[Row]:
    return rows_of(bench, workloads.json_for_cxx(bench), {})
