"""The breakdown to compare with: perf's samples of the program without any tracing.

A sample goes to the innermost source-level function, inlined or not, that the filter puts into a
category; system libraries count towards their caller.
"""

import functools
import re
import struct
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from common import LLVM_MAJOR, Command, output_of

Shares = dict[str, float]
# DWARF unwinding, because libc keeps no frame pointers.
RECORD = "perf record -q -N -B -e cpu-clock -F 4999 -m 16M --call-graph dwarf,8192".split()
REFERENCE_FLAGS = ["-gdwarf-4", "-fno-optimize-sibling-calls"]  # A tail call hides its maker.
REST = "(none)"


class Categories:
    """A filter's `category` rules, read without ttrace's own code. It knows the forms that the
    workloads' filters use: globs on a plain name, a file's name, or a folder."""

    def __init__(self, filter_file: Path) -> None:
        lines = (line.partition("#")[0].split() for line in filter_file.read_text().splitlines())
        self.rules = [(words[1], words[2:]) for words in lines if words[:1] == ["category"]]

    @staticmethod
    def matches(glob: str, function: str, source: Path) -> bool:
        if not glob.startswith("file:"):
            return fnmatchcase(function, glob)
        glob = glob.removeprefix("file:")
        return any(path.match(glob) for path in (source.parents if glob.endswith("/") else [source]))

    @functools.cache
    def of(self, function: str, source: str) -> str | None:
        path = Path(source)
        found = (name for name, globs in self.rules[::-1] if any(self.matches(g, function, path) for g in globs))
        return next(found, None)

    def at(self, binary: Path, addresses: Iterable[int]) -> dict[int, str | None]:
        wanted = sorted(set(addresses))
        listing = output_of([f"llvm-addr2line-{LLVM_MAJOR}", "-afiC", "-e", binary], text="".join(f"{at:#x}\n" for at in wanted))
        chains = (re.findall(r"(.*)\n(.*):.*\n", entry) for entry in re.split(r"(?m)^0x\w+\n", listing)[1:])
        names = (next(filter(None, (self.of(*frame) for frame in chain)), None) for chain in chains)
        return dict(zip(wanted, names, strict=True))


def code_shift(binary: Path) -> int:
    """What turns a file offset into an address in a 64-bit ELF file's code."""
    image = binary.read_bytes()
    table, size, count = struct.unpack_from("<32xQ14xHH", image)
    headers = (struct.unpack_from("<IIQQ", image, table + i * size) for i in range(count))
    return next(address - at for kind, flags, at, address in headers if kind == 1 and flags & 1)


def as_shares(amounts: Mapping[str, float]) -> Shares:
    whole = sum(amounts.values())
    return {name: 100 * amount / whole for name, amount in amounts.items()}


def perf_shares(categories: Categories, command: Command) -> Shares:
    binary = Path(command[0])
    with tempfile.TemporaryDirectory() as folder:
        output_of([*RECORD, "-o", f"{folder}/data", "--", *command])
        script = output_of(["perf", "script", "--no-inline", "-F", "ip,dso", "-i", f"{folder}/data"])
    shift = code_shift(binary)
    frame = re.compile(rf"(\w+) \({re.escape(str(binary))}\)")
    stacks = [[int(at, 16) + shift for at in frame.findall(sample)] for sample in script.split("\n\n") if sample.strip()]
    names = categories.at(binary, (address for stack in stacks for address in stack))
    return as_shares(Counter(next(filter(None, map(names.get, stack)), REST) for stack in stacks))


def mean(runs: list[Shares]) -> Shares:
    total: Counter[str] = Counter()
    for run in runs:
        total.update(run)
    return as_shares(total)


def points_misplaced(found: Shares, truth: Shares) -> float:
    """The share of the time that stands in the wrong row."""
    return sum(abs(found.get(name, 0) - truth.get(name, 0)) for name in {*found, *truth}) / 2
