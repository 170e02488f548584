"""Other tracers, on the same programs. Each traces every function that is left after inlining.

A peer's cost is that of the fastest of its modes, which drop short calls or keep them in memory, and
so write almost nothing. Its points misplaced are those of the mode that keeps every call.
"""

import dataclasses
import json
import re
import statistics
import struct
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import workloads
from common import COMPILERS, LLVM_MAJOR, PROGRAMS, Bench, Command, cpu_seconds, output_of, start
from reference import REFERENCE_FLAGS, REST, Categories, Shares, as_shares, mean, perf_shares, points_misplaced
from workloads import Workload, build

GCC, CLANG = COMPILERS
RUNS = 3
XRAY_START = PROGRAMS / "xray_start.c"
XRAY_FLAGS = ["-fxray-instrument", "-fxray-modes=xray-basic,xray-fdr,xray-profiling"]
Modes = dict[str, Command]  # by name, what goes before a command; it writes into the current folder


def uftrace(*options: str) -> Command:
    """--no-libcall and --estimate-return are not used: with either, it does not survive a longjmp."""
    return ["uftrace", "record", "--no-event", "--data=data", *options]


def xray(mode: str, settings: str) -> Command:
    return ["env", "XRAY_OPTIONS=xray_logfile_base=log-", f"BENCH_XRAY_MODE=xray-{mode}", f"BENCH_XRAY_SETTINGS={settings}"]


UFTRACE_MODES: Modes = {
    "time filter": uftrace("--time-filter=1ms"),
    "one thread": uftrace("--time-filter=1ms", "--libmcount-single"),
}
XRAY_MODES: Modes = {
    "flight recorder": xray("fdr", "func_duration_threshold_us=1000"),
    "flight recorder, all calls": xray("fdr", "func_duration_threshold_us=0"),
    "profiling": xray("profiling", ""),
    "basic": xray("basic", "func_duration_threshold_us=1000 max_stack_depth=1024"),
}
# It syncs the disk whenever a buffer is full, so it gets a large one.
XRAY_EVERY_CALL = xray("basic", "func_duration_threshold_us=0 max_stack_depth=1024 thread_buffer_size=1000000")


def fastest(modes: Modes, cost: Callable[[Command], float]) -> str:
    runs = [[cost(mode) for mode in modes.values()] for _ in range(RUNS)]
    least, name = min(zip(map(statistics.median, zip(*runs)), modes))
    return f"{least:.1f} ({name})"


def uftrace_self_times(folder: Path, program: Path) -> dict[int, float]:
    """Reads the records, since its own report overflows after a longjmp. A library call has no
    line in the program, and counts towards its caller."""
    sections = output_of(["size", "-A", program])
    size, first = map(int, re.findall(r"(?m)^\.text +(\d+) +(\d+)", sections)[0])
    ns: Counter[int] = Counter()
    stack: list[int] = []
    previous = 0
    for now, bits in struct.iter_unpack("<QQ", next(folder.glob("data/[0-9]*.dat")).read_bytes()):
        if stack:
            ns[stack[-1]] += now - previous
        previous, is_entry, depth, address = now, bits & 3 == 0, bits >> 6 & 1023, bits >> 16
        del stack[depth:]
        if is_entry:
            stack.append(address if first <= address < first + size or not stack else stack[-1])
    return dict(ns)


def xray_self_times(folder: Path, program: Path) -> dict[int, float]:
    """Reads a basic-mode log. A longjmp leaves entries without exits, which the next exit closes."""
    sleds = re.findall(r"id: (\d+), address: \w+, function: (\w+)", output_of([f"llvm-xray-{LLVM_MAJOR}", "extract", program]))
    ticks: Counter[int] = Counter()
    stack, previous = [0], 0
    for kind, function, now in struct.iter_unpack("<3xBiQ16x", next(folder.glob("log-*")).read_bytes()[32:]):
        ticks[stack[-1]] += now - previous
        previous = now
        if kind == 0:
            stack.append(function)
        elif function in stack:
            while stack.pop() != function:
                pass
    return {int(address, 16): ticks[int(function)] for function, address in sleds}


def by_category(categories: Categories, program: Path, times: dict[int, float]) -> Shares:
    names = categories.at(program, times)
    sums: Counter[str] = Counter()
    for address, time in times.items():
        sums[names[address] or REST] += round(time)
    return as_shares(sums)


def part_of_script(bench: Bench, workload: Workload, rounds: int) -> Path:
    """The whole has 60 rounds."""
    script = bench.work / f"rounds-{rounds}.js"
    script.write_text(Path(workload.arguments[0]).read_text().replace("ROUNDS = 60", f"ROUNDS = {rounds}"))
    return script


def slow_down(bench: Bench, plain: Command, traced: Command, modes: Modes) -> str:
    """Of CPU time. A run under a peer takes many times as long, so the two cannot share their noise."""
    def ratio(mode: Command) -> float:
        plain_seconds = statistics.median(cpu_seconds(start(plain)) for _ in range(3))
        return cpu_seconds(start([*mode, *traced], cwd=bench.empty_folder("peer"))) / plain_seconds

    return fastest(modes, ratio)


def on_duktape(bench: Bench) -> dict[str, str]:
    workload = workloads.duktape()
    # With every call kept, a peer writes 16 to 32 bytes for each entry and each exit.
    quarter, twentieth = (part_of_script(bench, workload, rounds) for rounds in (15, 3))
    categories = Categories(workload.filter_file)
    with_start = dataclasses.replace(workload, sources=[*workload.sources, XRAY_START])
    slow, wrong = [], []
    for name, compiler, sources, flags, modes, every_call, self_times in [
        ("uftrace", GCC, workload, ["-pg", "-fno-pie", "-no-pie"], UFTRACE_MODES, uftrace(), uftrace_self_times),
        ("XRay", CLANG, with_start, [*XRAY_FLAGS, "-fxray-instruction-threshold=1"], XRAY_MODES, XRAY_EVERY_CALL, xray_self_times),
    ]:
        plain = build(bench, workload, compiler, "reference", REFERENCE_FLAGS).program
        program = build(bench, sources, compiler, name, [*REFERENCE_FLAGS, *flags]).program
        slow.append(f"{name} {slow_down(bench, [plain, quarter], [program, quarter], modes)}")

        folder = bench.empty_folder("peer")
        output_of([*every_call, program, twentieth], cwd=folder)
        truth = mean([perf_shares(categories, [plain, twentieth]) for _ in range(10)])
        wrong.append(f"{name} {points_misplaced(by_category(categories, program, self_times(folder, program)), truth):.0f}")
    return {"slow-down": ", ".join(slow), "points misplaced": ", ".join(wrong)}


def timed_call(bench: Bench) -> str:
    source, program = PROGRAMS / "calls.c", bench.work / "peer-calls"
    llvm = output_of([f"llvm-config-{LLVM_MAJOR}", "--cxxflags", "--ldflags", "--libs", "support"]).split()
    only_marked = [*XRAY_FLAGS, "-fxray-ignore-loops", "-fxray-instruction-threshold=100000"]

    def units(mode: Command) -> float:
        return float(json.loads(output_of([*mode, program, "101"], cwd=bench.empty_folder("peer")))["timed"])

    figures = []
    peers: list[tuple[str, Command, Modes]] = [
        ("XRay", [CLANG.c, *only_marked, "-DTIMED=__attribute__((xray_always_instrument))", source, XRAY_START], XRAY_MODES),
        ("uftrace", [GCC.c, "-pg", source], UFTRACE_MODES),
        ("TimeTraceScope", [CLANG.cxx, "-include", PROGRAMS / "time_trace.h", "-xc++", source, *llvm], {"default": []}),
    ]
    for name, compile_command, modes in peers:
        output_of([*compile_command, "-O2", "-pthread", "-o", program])
        figures.append(f"{name} {fastest(modes, units)}")
    return ", ".join(figures)
