"""What the benchmark's parts share: where things are, running commands, and the table's rows."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Compiler:
    name: str
    c: str
    cxx: str


# scripts/bench names the distribution's.
GCC_MAJOR, LLVM_MAJOR = (name.partition("-")[2] for name in os.getenv("BENCH_COMPILERS", "gcc-12 clang-19").split())
COMPILERS = [
    Compiler(f"GCC {GCC_MAJOR}", f"gcc-{GCC_MAJOR}", f"g++-{GCC_MAJOR}"),
    Compiler(f"Clang {LLVM_MAJOR}", f"clang-{LLVM_MAJOR}", f"clang++-{LLVM_MAJOR}"),
]


@dataclass
class Row:
    what: str
    target: str
    figures: list[str]  # one for each compiler; one in all if the compiler makes no difference
    peers: str = ""


@dataclass(frozen=True)
class Bench:
    prefix: Path
    work: Path

    @property
    def ttrace(self) -> Path:
        return self.prefix / "bin/ttrace"

    def plugin_flags(self, filter_file: Path | None = None) -> list[str]:
        flags = [f"-fplugin={self.prefix}/lib/ttrace.so", f"-I{self.prefix}/include"]
        return flags + ([f"-fplugin-arg-ttrace-filter={filter_file}"] if filter_file else [])

    def empty_folder(self, name: str) -> Path:
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder


def output_of(command: Command, cwd: Path | None = None, text: str = "") -> str:
    result = subprocess.run(command, cwd=cwd, input=text, text=True, capture_output=True, check=False)
    if result.returncode:
        raise SystemExit(f"bench: {' '.join(map(str, command))} failed:\n{result.stderr}")
    return result.stdout


def start(command: Command, cwd: Path | None = None) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """Waits for it. Its children's time is included."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"bench: {process.args!r} failed")
    return usage.ru_utime + usage.ru_stime


def peak_bytes(command: Command) -> int:
    """By GNU time: the peak of a direct child would start at this process's own size."""
    with tempfile.NamedTemporaryFile("r") as result:
        output_of(["/usr/bin/time", "--format=%M", "--output", result.name, *command])
        return int(result.read()) * 1024
