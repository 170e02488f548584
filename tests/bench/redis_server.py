"""The rows on Redis, a server that mostly waits: where its CPU time goes, and what tracing adds."""

import contextlib
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import workloads
from common import COMPILERS, Bench, Command, Compiler, Row, output_of
from reference import REFERENCE_FLAGS, Categories, Shares, as_shares, mean, perf_shares, points_misplaced
from slow_down import core_pairs, one_round
from truth import SETTINGS, setting

FILTER = workloads.FOLDER / "redis/components.filter"
RUNS = 5
REQUESTS = 100_000  # of each kind
START_TIMEOUT_S = 60
LOAD = "-q -r 100000 -P 16 -t set,get,incr,lpush,lpop,sadd,hset,zadd".split()


def build(bench: Bench, compiler: Compiler, name: str, flags: list[str], *programs: str) -> Path:
    """Returns the folder that has the programs."""
    folder = bench.empty_folder(f"Redis-{compiler.c}-{name}")
    shutil.copytree(workloads.debian_source(bench, "redis"), folder, dirs_exist_ok=True)
    settings = [f"CC={compiler.c}", "MALLOC=libc", "OPTIMIZATION=-O2", f"REDIS_CFLAGS={' '.join(flags)}"]
    output_of(["make", f"-j{len(os.sched_getaffinity(0))}", "-C", folder / "src", *settings, *programs])
    return folder / "src"


def send_load(tools: Path, socket: Path, requests: int) -> None:
    deadline = time.monotonic() + START_TIMEOUT_S
    while not socket.exists():
        if time.monotonic() > deadline:
            raise SystemExit("bench: Redis did not start")
        time.sleep(0.01)
    try:
        output_of([tools / "redis-benchmark", "-s", socket, "-n", str(requests), *LOAD])
    finally:
        subprocess.run([tools / "redis-cli", "-s", socket, "shutdown", "nosave"], check=False)


@contextlib.contextmanager
def under_load(server: Path, tools: Path, requests: int = REQUESTS) -> Iterator[Command]:
    """Gives a command that runs the server until redis-benchmark is done with it."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
        socket = Path(folder) / "socket"
        client = pool.submit(send_load, tools, socket, requests)
        # It keeps a log on disk, and forks no child to rewrite that.
        storage = ["--dir", folder, "--save", "", "--appendonly", "yes", "--auto-aof-rewrite-percentage", "0"]
        yield [server, "--port", "0", "--unixsocket", socket, *storage]
        client.result()


def ttrace_shares(bench: Bench, command: Command) -> Shares:
    traces = bench.empty_folder("traces")
    output_of(["env", f"TTRACE_OUTPUT={traces}", *command])
    report = json.loads(output_of([bench.ttrace, "report", "--time", "cpu", "--format", "json", traces]))
    return as_shares({row["name"]: row["self_ns"] for row in report["rows"]})


def breakdowns(bench: Bench, plain: Path, sampled: Path, filter_file: Path) -> tuple[Shares, Shares]:
    """ttrace's and perf's."""
    categories = Categories(filter_file)
    found, true = [], []
    for _ in range(RUNS):
        with under_load(plain / "redis-server", plain) as command:
            true.append(perf_shares(categories, command))
        with under_load(sampled / "redis-server", plain) as command:
            found.append(ttrace_shares(bench, command))
    return mean(found), mean(true)


def added_cpu(bench: Bench, plain: Path, sampled: Path, tools: Path) -> str:
    """Both servers share one core. Their clients and the sampler are on the other."""
    ratios = []
    for cores in core_pairs(RUNS):
        with (
            under_load(plain / "redis-server", tools, 5 * REQUESTS) as first,
            under_load(sampled / "redis-server", tools, 5 * REQUESTS) as second,
        ):
            output = f"TTRACE_OUTPUT={bench.empty_folder('traces')}"
            ratios.append(one_round(["env", *first], ["env", output, *second], *cores))
    own, whole = map(statistics.median, zip(*ratios))
    return f"{whole - 1:+.1%}, {own - 1:+.1%}"


def redis_rows(bench: Bench) -> Iterator[Row]:
    def servers(name: str, flags: list[str]) -> list[Path]:
        return [build(bench, compiler, name, flags, "redis-server") for compiler in COMPILERS]

    def points_row(name: str, sampled: list[Path], filter_file: Path, remark: str = "") -> Row:
        with setting(name):
            points = [points_misplaced(*breakdowns(bench, *pair, filter_file)) for pair in zip(references, sampled)]
        return Row(f"{name}: Redis's CPU points misplaced{remark}", "7", [f"{figure:.1f}" for figure in points])

    programs = "redis-server", "redis-benchmark", "redis-cli"
    references = [build(bench, compiler, "reference", REFERENCE_FLAGS, *programs) for compiler in COMPILERS]
    sampled = servers("sampled", bench.plugin_flags(FILTER))
    for name in SETTINGS:
        yield points_row(name, sampled, FILTER)
    added = [added_cpu(bench, *folders) for folders in zip(servers("plain", []), sampled, references)]
    yield Row("CPU time a request: in all, in its own thread", "+7%", added)

    with_accessors = bench.work / "redis-accessors.filter"
    with_accessors.write_text(FILTER.read_text() + "category strings file:sds.h\n")
    sampled = servers("accessors", bench.plugin_flags(with_accessors))
    yield points_row(SETTINGS[0], sampled, with_accessors, ", with sds.h in a category")
