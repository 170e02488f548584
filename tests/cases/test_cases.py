"""Programs that break naive tracers: each timed and sampled, on every compiler.

Statuses and counts must be right at once. The programs spin on the wall clock, so other work on the
machine can spoil a run's times. All of them first run side by side; one whose times were off then
runs alone, and fails if they stay off while the machine is quiet.
"""

import functools
import os
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import support
from case import PROGRAMS, Case

QUIET_TRIES = 5
MOST_TRIES = 12


def machine_is_quiet():
    """Whether a thread gets a processor to itself just now."""
    wall, cpu = time.monotonic(), time.thread_time()
    while time.monotonic() - wall < 0.05:
        pass
    return time.thread_time() - cpu > 0.95 * (time.monotonic() - wall)


@functools.cache
def has_openmp(compiler):
    """Debian's OpenMP packages for different Clangs conflict, so only one can have it."""
    probe = support.run(compiler.c, "-fopenmp", "-E", "-xc", "-", input="#include <omp.h>\n", status=None)
    return probe.returncode == 0


class CaseTest(unittest.TestCase):
    def __init__(self, case):
        super().__init__("check")
        self.case = case
        self.first_run = None

    def __str__(self):
        return self.case.name

    def check(self):
        wrong, quiet_tries = self.first_run.result(), 0
        for _ in range(MOST_TRIES):
            if not wrong:
                return
            self.assertLess(quiet_tries, QUIET_TRIES, "; ".join(wrong))
            was_quiet = machine_is_quiet()
            wrong = self.case.run()
            quiet_tries += was_quiet and machine_is_quiet()
        if wrong:
            self.skipTest(f"the machine is too busy to judge times: {'; '.join(wrong)}")


class SideBySide(unittest.TestSuite):
    def run(self, result, debug=False):
        processors = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(processors) as pool:
            builds = {test.case: pool.submit(test.case.build) for test in self}

        def run_first(case):
            builds[case].result()
            return case.run()

        # Spinning takes no longer on half a processor; it only ends a little late.
        with ThreadPoolExecutor(2 * processors) as pool:
            for test in self:
                test.first_run = pool.submit(run_first, test.case)
        return super().run(result, debug)


def all_cases():
    for compiler in support.COMPILERS:
        for level in ("-O0", "-O2") if compiler.family == "gcc" else ("-O2",):
            for source in sorted(PROGRAMS.glob("*.c*")):
                for mode in ("timed", "sampled"):
                    case = Case(source, compiler, level, mode)
                    if "-fopenmp" not in case.head.get("flags", []) or has_openmp(compiler):
                        yield case


def load_tests(loader, _tests, _pattern):
    """`-k longjmp_gcc` chooses cases by name."""
    wanted = [pattern.strip("*") for pattern in loader.testNamePatterns or [""]]
    tests = [CaseTest(case) for case in all_cases() if any(part in case.name for part in wanted)]
    if not tests:
        raise LookupError("no case to run: is there a back end?")
    return SideBySide(tests)
