"""The rows on work that goes to other threads: a pool's task, and an OpenMP region."""

import json
import statistics
from collections.abc import Iterator

from common import COMPILERS, PROGRAMS, Bench, Compiler, Row, output_of
from runtime_costs import tracing

SOURCE = PROGRAMS / "handing_over.c"


def measure(bench: Bench, compiler: Compiler) -> dict[str, float]:
    folder = bench.empty_folder("handing_over")
    (folder / "filter").write_text("include timed\ncategory sampled sampled\n")
    command = [compiler.c, "-O2", "-fopenmp", f"-I{bench.prefix}/include", str(SOURCE)]
    output_of([*command, "-DPLAIN", "-c", "-o", "plain.o"], folder)
    output_of([*command, *bench.plugin_flags(folder / "filter"), "plain.o", "-o", "program"], folder)
    runs = [json.loads(output_of([*tracing(bench, "OMP_WAIT_POLICY=active"), folder / "program"])) for _ in range(5)]
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}


def handing_over_rows(bench: Bench) -> Iterator[Row]:
    results = [measure(bench, compiler) for compiler in COMPILERS]

    def figures(key: str, threads: int = 1) -> list[str]:
        return [f"{result[key] / threads:.0f} ns" for result in results]

    yield Row("a scope", "", figures("scope"))
    yield Row("what ttrace_here() and a task's origin add to that", "about one", figures("task_adds"))
    yield Row("what a region of one thread adds", "100 ns", figures("alone"))
    yield Row("a region of two, timed: for each thread", "100 ns", figures("timed", 2))
    yield Row("a region of two, sampled: for each thread", "100 ns", figures("sampled", 2))
