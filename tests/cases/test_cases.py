"""Programs that break naive tracers: each timed and sampled, on every compiler.

Statuses and counts must be right in every run, and times in the median of a few.
"""

import functools
import os
import unittest
from concurrent.futures import ThreadPoolExecutor

import support
from case import PROGRAMS, Case


@functools.cache
def has_openmp(compiler):
    """Debian's OpenMP packages for different Clangs conflict, so only one can have it."""
    probe = support.run(compiler.c, "-fopenmp", "-E", "-xc", "-", input="#include <omp.h>\n", status=None)
    return probe.returncode == 0


class CaseTest(unittest.TestCase):
    def __init__(self, case):
        super().__init__("check")
        self.case = case
        self.outcome = None

    def __str__(self):
        return self.case.name

    def check(self):
        self.assertEqual(self.outcome.result(), {})


class SideBySide(unittest.TestSuite):
    def run(self, result, debug=False):
        processors = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(processors) as pool:
            builds = {test.case: pool.submit(test.case.build) for test in self}

        def judge(case):
            builds[case].result()
            return case.wrong_times()

        with ThreadPoolExecutor(processors) as pool:
            for test in self:
                test.outcome = pool.submit(judge, test.case)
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
