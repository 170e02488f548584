"""Builds csmith's programs under random filters and flags. Each must print what its plain build prints.

A seed decides the program, the filter and the flags, so a failure can be had again with --seed.
"""

import argparse
import itertools
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import support

PLAIN_CPU_SECONDS = 0.1  # Many of csmith's programs never end.
COMMON_FLAGS = ["-w", "-I/usr/include/csmith"]
LEVELS = ["-O0", "-O1", "-O2", "-O2", "-O3", "-Os", "-Og"]
FLAGS = ["-g", "-fPIC", "-flto", "-fexceptions", "-fno-inline", "-fno-omit-frame-pointer", "-fno-plt",
         "-fstack-protector-all", "-ffunction-sections", "-funroll-loops", "-fno-builtin", "-Dstatic="]
FAMILY_FLAGS = {"gcc": ["-fnon-call-exceptions", "-fipa-pta", "-fno-toplevel-reorder"], "clang": ["-flto=thin"]}
PATTERNS = ["*", "main", "func_*", "func_*[0-4]", "func_*[5-9]", "safe_*", "safe_add*", "*crc*", "file:program.c",
            "file:csmith/", "lib:printf", "lib:mem*", "lib:str*", "lib:*"]


def random_filter(chance: random.Random, source: str) -> str:
    patterns = PATTERNS + sorted(set(re.findall(r"\bfunc_\d+", source)))
    keywords = [*(f"category {name}" for name in "aabbcd"), "include", "include", "exclude"]
    rules = ["category rest *"] if chance.random() < 0.6 else []
    rules += [f"{chance.choice(keywords)} {' '.join(chance.sample(patterns, chance.randint(1, 3)))}"
              for _ in range(chance.randint(1, 6))]
    if chance.random() < 0.1:
        rules.append(f"yields {chance.choice(patterns[len(PATTERNS):])}")
    return "\n".join(rules) + "\n"


def random_flags(chance: random.Random, compiler: support.Compiler) -> list[str]:
    return [chance.choice(LEVELS), *chance.sample(FLAGS + FAMILY_FLAGS[compiler.family], chance.randint(0, 3))]


def plain_output(work: support.Workspace, compiler: support.Compiler, flags: list[str]) -> str | None:
    """What the program prints without the plugin, or None if it does not end well and soon."""
    if work.run(compiler.c, *COMMON_FLAGS, *flags, "program.c", "-o", "plain", status=None).returncode:
        return None
    result = work.run("./plain", status=None,
                      preexec_fn=lambda: signal.setitimer(signal.ITIMER_VIRTUAL, PLAIN_CPU_SECONDS))
    return None if result.returncode else result.stdout


def try_seed(work: support.Workspace, seed: int) -> bool:
    """Returns whether the seed gave a program that could be compared. A fault is an AssertionError."""
    chance = random.Random(seed)
    compiler = chance.choice(support.COMPILERS)
    cxx = chance.random() < 0.2
    source = work.run("csmith", "--seed", seed, "--max-funcs", chance.randint(2, 8), "--max-block-depth", 3,
                      "--max-array-dim", 2, "--inline-function", *(["--lang-cpp"] if cxx else [])).stdout
    work.write("program.c", source)
    language = ["-xc++", "-Wno-narrowing"] if cxx else []
    expected = plain_output(work, compiler, language)  # Unoptimised, it is built soonest.
    if expected is None:
        return False

    flags = language + random_flags(chance, compiler)
    if "-Dstatic=" in flags and not cxx:
        flags.append("-fgnu89-inline")  # Or else its inline functions would have no definition to call.
    work.write("flags", f"{compiler} {' '.join(flags)}\n")
    try:
        program = work.build(compiler, *COMMON_FLAGS, *flags, "program.c", cxx=cxx,
                             filter_text=random_filter(chance, source))
        result, traces = work.trace(program)
        if (result.stdout, result.stderr) != (expected, ""):
            raise AssertionError(f"it printed {result.stdout + result.stderr!r}, not {expected!r}")
    except AssertionError:
        if plain_output(work, compiler, flags) != expected:
            return False  # The compiler gets it wrong by itself.
        raise
    if any(traces.iterdir()):
        work.run(support.TTRACE, "report", traces)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30), help="the first (default: any)")
    parser.add_argument("--programs", type=int, default=sys.maxsize, help="stop once this many were compared")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--keep", type=Path, required=True, help="the folder for programs that fail")
    options = parser.parse_args()
    deadline = time.monotonic() + options.seconds
    compared = failed = 0

    for seed in itertools.count(options.seed):
        if compared >= options.programs or time.monotonic() > deadline:
            break
        with tempfile.TemporaryDirectory(prefix="ttrace-fuzz-") as folder:
            try:
                if not try_seed(support.Workspace(folder), seed):
                    continue
            except (AssertionError, subprocess.TimeoutExpired) as fault:
                kept = shutil.copytree(folder, options.keep / str(seed), dirs_exist_ok=True)
                print(f"seed {seed} fails, and its files are in {kept}:\n{fault}", flush=True)
                failed += 1
        compared += 1
        if compared % 100 == 0:
            print(f"{compared} programs so far", flush=True)
    print(f"{compared} programs from seed {options.seed} on, of which {failed} failed")
    return 1 if failed or not compared else 0


if __name__ == "__main__":
    sys.exit(main())
