"""Other tracers, on the same programs. Each traces every function that is left after inlining."""

import dataclasses
import functools
import json
import re
import struct
from collections import Counter
from pathlib import Path

import workloads
from common import COMPILERS, LLVM_MAJOR, PROGRAMS, Bench, Command, cpu_seconds, output_of, start
from reference import REFERENCE_FLAGS, REST, Categories, Shares, as_shares, mean, perf_shares, points_misplaced
from workloads import Workload, build

GCC, CLANG = COMPILERS
XRAY_FLAGS = ["-fxray-instrument", "-fxray-instruction-threshold=1"]


def under_uftrace(folder: Path, command: Command) -> Command:
    return ["uftrace", "record", "--no-event", "-d", folder / "data", *command]


def under_xray(folder: Path, command: Command, shortest_us: int = 5) -> Command:
    options = f"XRAY_OPTIONS=patch_premain=true xray_mode=xray-basic xray_logfile_base={folder}/log-"
    # It syncs the disk whenever a buffer is full, so it gets a large one.
    basic = f"func_duration_threshold_us={shortest_us} max_stack_depth=1024 thread_buffer_size=1000000"
    return ["env", options, f"XRAY_BASIC_OPTIONS={basic}", *command]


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


def short_duktape(bench: Bench) -> Workload:
    """A twentieth of the script: the peers write 16 to 32 bytes for each entry and each exit."""
    workload, script = workloads.duktape(), bench.work / "short.js"
    script.write_text(Path(workload.arguments[0]).read_text().replace("ROUNDS = 60", "ROUNDS = 3"))
    return dataclasses.replace(workload, arguments=[str(script)])


def on_duktape(bench: Bench) -> dict[str, str]:
    workload = short_duktape(bench)
    categories = Categories(workload.filter_file)
    slow, wrong = [], []
    for name, compiler, flags, under, self_times in [
        ("uftrace", GCC, ["-pg", "-fno-pie", "-no-pie"], under_uftrace, uftrace_self_times),
        ("XRay", CLANG, XRAY_FLAGS, functools.partial(under_xray, shortest_us=0), xray_self_times),
    ]:
        plain = build(bench, workload, compiler, "reference", REFERENCE_FLAGS).program
        program = build(bench, workload, compiler, name, [*REFERENCE_FLAGS, *flags]).program
        folder = bench.empty_folder("peer")
        plain_seconds = min(cpu_seconds(start([plain, *workload.arguments])) for _ in range(5))
        seconds = cpu_seconds(start(under(folder, [program, *workload.arguments]), cwd=folder))
        truth = mean([perf_shares(categories, [plain, *workload.arguments]) for _ in range(10)])
        found = by_category(categories, program, self_times(folder, program))
        slow.append(f"{name} {seconds / plain_seconds:.0f}")
        wrong.append(f"{name} {points_misplaced(found, truth):.0f}")
    return {"slow-down": ", ".join(slow), "points misplaced": ", ".join(wrong)}


def timed_call(bench: Bench) -> str:
    folder = bench.empty_folder("peer")
    source, program = PROGRAMS / "calls.c", folder / "calls"
    llvm = output_of([f"llvm-config-{LLVM_MAJOR}", "--cxxflags", "--ldflags", "--libs", "support"]).split()
    xray = ["-fxray-instrument", "-fxray-ignore-loops", "-fxray-instruction-threshold=100000"]
    figures = []
    for name, flags, command in [
        ("XRay", [CLANG.c, *xray, "-DTIMED=__attribute__((xray_always_instrument))", source], under_xray),
        ("TimeTraceScope", [CLANG.cxx, "-include", PROGRAMS / "time_trace.h", "-xc++", source, *llvm], None),
        ("uftrace", [GCC.c, "-pg", source], under_uftrace),
    ]:
        output_of([*flags, "-O2", "-pthread", "-o", program])
        found = json.loads(output_of(command(folder, [program, "101"]) if command else [program, "101"], cwd=folder))
        figures.append(f"{name} {found['timed']:.1f}")
    return ", ".join(figures)
