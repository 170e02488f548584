"""The rows on the runtime itself: calls, start-up, the sampler, memory and big traces."""

import json
import mmap
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import peers
from common import COMPILERS, PROGRAMS, Bench, Command, Compiler, Row, cpu_seconds, output_of, peak_bytes, start
from slow_down import sampler_share

MILLION = 1_000_000


def build(bench: Bench, compiler: Compiler, name: str, traced: bool = True) -> Path:
    filter_file = bench.work / "small.filter"
    filter_file.write_text("include timed timed_[0-9]*\ncategory sampled sampled sampled_seconds\n")
    program = bench.work / f"{name}-{compiler.c}-{'traced' if traced else 'plain'}"
    flags = bench.plugin_flags(filter_file) if traced else [f"-I{bench.prefix}/include"]
    output_of([compiler.c, "-O2", "-pthread", *flags, PROGRAMS / f"{name}.c", "-o", program])
    return program


def tracing(bench: Bench, *settings: str) -> list[str]:
    return ["env", f"TTRACE_OUTPUT={bench.empty_folder('traces')}", *settings]


def wall_seconds(command: Command) -> float:
    began = time.perf_counter()
    cpu_seconds(start(command))
    return time.perf_counter() - began


def call_rows(bench: Bench) -> Iterator[Row]:
    def medians(program: Path, *settings: str) -> dict[str, float]:
        runs = [json.loads(output_of([*tracing(bench, *settings), program, "501", "all"])) for _ in range(10)]
        return {key: statistics.median(run[key] for run in runs) for key in runs[0]}

    def figures(results: list[dict[str, float]], key: str) -> list[str]:
        return [f"{result[key]:.2f}" for result in results]

    programs = [build(bench, compiler, "calls") for compiler in COMPILERS]
    on = [medians(program) for program in programs]
    paused = [medians(program, "TTRACE_MODE=paused") for program in programs]
    off = [medians(program, "TTRACE_MODE=off") for program in programs]
    yield Row("the unit: a call that reads the counter twice", "", [f"{result['unit_ns']:.0f} ns" for result in on])
    yield Row("a timed empty call, in units", "1.15", figures(on, "timed"), peers.timed_call(bench))
    yield Row("the same while paused", "", figures(paused, "timed"))
    yield Row("what a sampled call adds, in units", "0.10", figures(on, "sampled_adds"))
    yield Row("what a timed call adds when off, in units", "0.08", figures(off, "timed_adds"))
    yield Row("what a sampled call adds when off, in units", "0.08", figures(off, "sampled_adds"))
    yield Row("a timed call beside a thread doing the same", "1.10", figures(on, "contended"))
    yield Row("a timed call with 1,000 callees, over one", "1.50", figures(on, "many"))


def start_up_row(bench: Bench, plain: Path, traced: Path) -> Row:
    prefix = tracing(bench)
    extra = [wall_seconds([*prefix, traced, "empty"]) - wall_seconds([*prefix, plain, "empty"]) for _ in range(301)]
    return Row("start-up and exit", "+3 ms", [f"{statistics.median(extra) * 1e3:+.1f} ms"])


def sampler_row(bench: Bench, traced: Path) -> Row:
    share = sampler_share([*tracing(bench), traced, "spin", "71"], 10)
    return Row("the sampler after a minute, of one core", "2%", [f"{share:.1%}"])


def memory_rows(bench: Bench, plain: Path, traced: Path) -> Iterator[Row]:
    def kb_per_thread(program: Path) -> float:
        few, many = (int(output_of([*tracing(bench), program, "threads", str(count)])) for count in (1, 1001))
        return (many - few) / 1000

    yield Row("memory touched per quiet thread", "64 KB", [f"{kb_per_thread(traced) - kb_per_thread(plain):.1f} KB"])
    settings = "TTRACE_GRANULARITY=0", "TTRACE_BUFFER=16M"
    short, long = (peak_bytes([*tracing(bench, *settings), traced, "events", str(n * MILLION)]) for n in (2, 20))
    yield Row("peak memory of a run ten times as long, at the cap", "flat", [f"{long / short:.2f} times"])


def warm_memory() -> None:
    """A virtual machine may hand its free pages back to the host, and then a first touch takes
    several times as long. Only the larger run would reach such pages."""
    mmap.mmap(-1, 3 << 30, flags=mmap.MAP_PRIVATE | mmap.MAP_POPULATE).close()


def reading(bench: Bench, trace: Path) -> tuple[float, int]:
    began = time.perf_counter()
    memory = peak_bytes([bench.ttrace, "report", trace])
    return time.perf_counter() - began, memory


def big_trace_rows(bench: Bench, traced: Path) -> Iterator[Row]:
    def write_and_read(events: int) -> tuple[float, float, int]:
        prefix, trace = tracing(bench, "TTRACE_GRANULARITY=0", "TTRACE_BUFFER=1G"), bench.work / "big.json"
        warm_memory()
        written = float(output_of([*prefix, traced, "events", str(events), trace]))
        read, memory = reading(bench, trace)
        trace.unlink()
        return written, read, memory

    runs = [(write_and_read(MILLION), write_and_read(10 * MILLION)) for _ in range(3)]
    small, large = ([statistics.median(values) for values in zip(*side)] for side in zip(*runs))
    bench.empty_folder("traces")
    yield Row("writing a million events", "1 s", [f"{small[0]:.2f} s"])
    yield Row("reading them", "2 s, 300 MB", [f"{small[1]:.2f} s, {small[2] / 1e6:.0f} MB"])
    yield Row("ten times as many: writing, reading", "12 times", [f"{large[0] / small[0]:.1f}, {large[1] / small[1]:.1f}"])


def many_traces_row(bench: Bench, traced: Path) -> Row:
    prefix = tracing(bench, "TTRACE_GRANULARITY=0")
    for _ in range(1000):
        output_of([*prefix, traced, "events", "9000"])
    seconds, memory = reading(bench, bench.work / "traces")
    bench.empty_folder("traces")
    return Row("a report of 1,000 traces of 1 MB", "15 s", [f"{seconds:.1f} s, {memory / 1e6:.0f} MB"])


def scale_rows(bench: Bench) -> Iterator[Row]:
    plain, traced = (build(bench, COMPILERS[0], "loads", traced) for traced in (False, True))
    yield start_up_row(bench, plain, traced)
    yield sampler_row(bench, traced)
    yield from memory_rows(bench, plain, traced)
    yield from big_trace_rows(bench, traced)
    yield many_traces_row(bench, traced)
