"""What tracing costs a single-threaded program, and its compiler.

Runs taken one after the other differ by 10% on a shared machine. So the two commands run at once,
in time slices of one core, and meet the same noise. The sampler is moved to another core, and has a
row of its own.
"""

import contextlib
import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from common import Command, cpu_seconds, start


def samplers(pid: int) -> Iterator[Path]:
    return (task for task in Path(f"/proc/{pid}/task").iterdir() if (task / "comm").read_text() == "ttrace-sampler\n")


def move_sampler(pid: int, core: int) -> None:
    """It waits a second for one to start. A program with only timed code has none."""
    for _ in range(200):
        time.sleep(0.005)
        with contextlib.suppress(ProcessLookupError, FileNotFoundError, StopIteration):
            os.sched_setaffinity(int(next(samplers(pid)).name), {core})
            return


def scheduled_seconds(task: Path) -> float:
    return int((task / "schedstat").read_text().split()[0]) / 1e9


def sampler_share(command: Command, seconds: int) -> float:
    """The part of one core that the sampler takes, for some seconds after the first minute."""
    process = start(command)
    time.sleep(60)
    sampler = next(samplers(process.pid))
    before = scheduled_seconds(sampler)
    time.sleep(seconds)
    share = (scheduled_seconds(sampler) - before) / seconds
    cpu_seconds(process)
    return share


def seconds_of(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Waits for it. Returns the CPU time of its main thread, and of all."""
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    return scheduled_seconds(Path(f"/proc/{process.pid}")), cpu_seconds(process)


def one_round(plain: Command, traced: Command, shared: int, spare: int) -> tuple[float, float]:
    """The ratios of what seconds_of() gives."""
    os.sched_setaffinity(0, {shared})
    processes = [start(command) for command in (plain, traced)]
    os.sched_setaffinity(0, {spare})
    move_sampler(processes[1].pid, spare)
    (plain_main, plain_all), (traced_main, traced_all) = map(seconds_of, processes)
    return traced_main / plain_main, traced_all / plain_all


def core_pairs(rounds: int) -> Iterator[tuple[int, int]]:
    """The shared core and the spare one, for each round. What starts meanwhile is on the spare one."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise SystemExit("bench: it needs two cores")
    try:
        for turn in range(rounds):
            os.sched_setaffinity(0, {cores[1 - turn % 2]})
            yield cores[turn % 2], cores[1 - turn % 2]
    finally:
        os.sched_setaffinity(0, cores)


def slow_down(plain: Command, traced: Command, rounds: int = 7) -> float:
    """The median ratio of CPU time, with start-up and the writing of the trace included."""
    return statistics.median(one_round(plain, traced, *cores)[0] for cores in core_pairs(rounds))


def compile_slow_down(plain: list[Command], traced: list[Command]) -> float:
    """The ratio of CPU time, over commands that match pair by pair."""
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    plain_seconds = traced_seconds = 0.0
    for pair in zip(plain, traced, strict=True):
        plain_process, traced_process = (start([*on_one_core, *command]) for command in pair)
        plain_seconds += cpu_seconds(plain_process)
        traced_seconds += cpu_seconds(traced_process)
    return traced_seconds / plain_seconds
