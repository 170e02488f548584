"""Builds the programs of programs/, and holds what they print against the report (see scenario.h)."""

import collections
import contextlib
import fcntl
import os
import re
import shutil
import subprocess
import unittest
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import support
from support.kept_builds import kept_build
from support.medians import wrong_medians

PROGRAMS = Path(__file__).resolve().parent / "programs"
COMPILER = support.COMPILERS[0]  # for what the back end has no part in
MODES = ("timed", "sampled")
ARCHIVE = support.PREFIX / "lib/libttrace.a"
STATUS = 7
UNKNOWN = -1
WORK_NS = 20_000_000
SLACK = 0.5  # of one piece of work, which is the least that can be misplaced
SIDE_BY_SIDE = 4  # Scenarios mostly sleep.
FAULTY_RUNTIME = support.PREFIX / "tests/libfaulty_runtime.so"
ON_ONE_CORE = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]

needs_root = unittest.skipUnless(os.geteuid() == 0, "it needs root")
needs_real_time = unittest.skipIf(support.run("chrt", "--fifo", "30", "true", status=None).returncode, "it is refused")


def needs_namespace(*options):
    """A container or a chroot may refuse it."""
    probe = support.run("unshare", *options, "--fork", "true", status=None)
    return unittest.skipIf(probe.returncode, probe.stderr.strip())


@contextlib.contextmanager
def locked(name):
    """Test files run side by side, and share what they build."""
    with open(support.PREFIX / f"tests/{name}.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def names_in(source):
    return re.findall(r"^SCENARIO\((\w+)\)", (PROGRAMS / source).read_text(), re.MULTILINE)


def filter_for(mode, source):
    if mode != "sampled":
        return "include t_*\n" + ("category sampled sampled_*\n" if mode == "both" else "")
    names = set(re.findall(r"\b(t_\w+)\(", source.read_text()))
    return "".join(f"category {name} {name}\n" for name in sorted(names))


def program(name, mode="timed", compiler=COMPILER, flags=(), filter_text=None):
    """The path of what the plugin makes of a source, kept from an earlier run if nothing has changed."""
    source = PROGRAMS / name
    filter_text = filter_text or filter_for(mode, source)
    label = f"runtime_{source.stem}_{compiler}_{mode}_{zlib.crc32(repr([*flags, filter_text]).encode()):x}"
    arguments = ["-O2", source, *flags]
    inputs = [source, *sorted(PROGRAMS.glob("*.h")), *(flag for flag in flags if isinstance(flag, Path))]
    with locked(label):
        work = kept_build(label, compiler, {"program": arguments}, filter_text, inputs)
    return work.folder / "program"


def foreign_object():
    """foreign.c, built without the plugin."""
    output = support.PREFIX / "tests/foreign.o"
    source = PROGRAMS / "foreign.c"
    with locked(output.name):
        if not output.exists() or output.stat().st_mtime < source.stat().st_mtime:
            support.run(COMPILER.c, "-O2", "-fPIC", "-c", source, "-o", output)
    return output


def steps(mode="timed", flags=()):
    return program("steps.c", mode=mode, flags=[foreign_object(), *flags])


def busy(compiler=COMPILER, flags=()):
    return program("busy.c", mode="both", compiler=compiler, flags=flags)


def start(work, *command, env):
    """Starts a program, and returns its Popen once it has printed a line."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(command, cwd=work.folder, env=env, text=True, **pipes)
    process.stdout.readline()
    return process


def files(folder):
    return sorted(path.name for path in folder.iterdir())


def told(output, column):
    """The calls (column 1) or times (2) that a program printed, added up by function."""
    figures = collections.defaultdict(list)
    for words in map(str.split, output.splitlines()):
        figures[words[0]].append(int(words[column]))
    return {name: UNKNOWN if UNKNOWN in values else sum(values) for name, values in figures.items()}


def time_errors(output, report):
    """By how much each row is off. Where the program cannot tell a time, it may also go unsampled."""
    expected, found = told(output, 2), support.column(report, "self_ns")
    if UNKNOWN in expected.values():
        expected["(unsampled)"] = UNKNOWN
    names = (name for name in expected.keys() | found.keys() if expected.get(name) != UNKNOWN)
    return {name: found.get(name, 0) - expected.get(name, 0) for name in names}


def check(test, work, command, mode, work_ns=WORK_NS, **options):
    """Status and calls must be right in each run, and each time in the median of the runs."""
    reports = []

    def run():
        result, traces = work.trace(*command, status=STATUS, timeout=60, **options)
        test.assertEqual(result.stderr, "")
        report = support.report(traces, by="function" if mode == "timed" else "category")
        report["files"] = files(traces)
        shutil.rmtree(traces)
        test.assertEqual(report["lost_events"], 0)
        if mode == "timed":
            expected = told(result.stdout, 1)
            found = support.column(report, "calls")
            test.assertEqual(found | {name: UNKNOWN for name, calls in expected.items() if calls == UNKNOWN}, expected)
        reports.append(report)
        return time_errors(result.stdout, report)

    test.assertEqual(wrong_medians(run, lambda _, error_ns: abs(error_ns) <= SLACK * work_ns), {})
    return reports[-1]


def check_each(test, command, names, mode, label, **options):
    test.assertTrue(names)
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        runs = {name: pool.submit(check, test, test.work, [*command, name], mode, **options) for name in names}
    for name, run in runs.items():
        with test.subTest(f"{name}, {label}"):
            run.result()
