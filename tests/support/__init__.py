"""What the end-to-end tests share: the build under test, its compilers, and running things.

ctest passes both in the environment. To run one file by hand:

    cd tests/cases && ../../build/tests/python -m unittest -k longjmp test_cases
"""

import json
import os
import shlex
import subprocess
import tempfile
import textwrap
import unittest
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ["TTRACE_TEST_PREFIX"])
PLUGIN = PREFIX / "lib/ttrace.so"
TTRACE = PREFIX / "bin/ttrace"
TIMEOUT_S = 300  # Only there to end a hang.


@dataclass(frozen=True)
class Compiler:
    name: str  # of its back end, such as "gcc-12"
    c: str
    cxx: str

    @property
    def family(self):
        return self.name.partition("-")[0]

    @property
    def major(self):
        return int(self.name.partition("-")[2])

    @property
    def verifying(self):
        """The flags with which it checks its own intermediate code, and so what the plugin made of that."""
        if self.family == "gcc":
            return ["-fchecking"]
        return ["--start-no-unused-arguments", "-Xclang", "-mllvm", "-Xclang", "-ttrace-verify",
                "--end-no-unused-arguments"]

    def __str__(self):
        return self.name


# Every compiler that has a back end in this build. The first is the system's, and serves where any will do.
COMPILERS = [Compiler(*entry.split("=")) for entry in os.environ["TTRACE_TEST_COMPILERS"].split(":") if entry]
# Others, such as conda-forge's, do not see the system's headers, libraries and linkers.
SYSTEM_COMPILERS = [compiler for compiler in COMPILERS if compiler.c.startswith("/usr/")]
COMPILERS.sort(key=lambda compiler: compiler not in SYSTEM_COMPILERS)


def representatives(compilers=COMPILERS):
    """For what should not depend on the version: the newest GCC and the newest Clang, or all in a wide test."""
    by_age = sorted(compilers, key=lambda compiler: compiler.major)
    if os.getenv("TTRACE_TEST_EVERY_COMPILER") == "ON":
        return by_age
    return list({compiler.family: compiler for compiler in by_age}.values())


def run(*command, status=0, env=None, **options):
    """Runs a command and returns its CompletedProcess, with text output.

    It fails the test unless the command ends with `status`; None allows any. `env` is added to the
    environment, from which the user's own settings of the runtime are left out.
    """
    words = [str(word) for word in command]
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("TTRACE_")}
    added = {key: str(value) for key, value in (env or {}).items()}
    options = {"timeout": TIMEOUT_S, "encoding": "utf-8", "errors": "surrogateescape", **options}
    result = subprocess.run(words, env=inherited | added, capture_output=True, check=False, **options)
    if status is not None and result.returncode != status:
        raise AssertionError(
            f"{shlex.join(words)}\nended with {result.returncode}, not {status}\n{result.stdout}{result.stderr}"
        )
    return result


def answer(command, *arguments):
    """The JSON that one of ttrace's commands prints."""
    return json.loads(run(TTRACE, command, "--format", "json", *arguments).stdout)


def report(*traces, by="function", options=()):
    """The JSON of `ttrace report`. Its rows must hold as much time as those of another view, unless the process still runs."""

    def view(name):
        return answer("report", "--by", name, *options, *traces)

    parsed = view(by)
    if not parsed["running"]:
        other = "category" if by == "thread" else "thread"
        options = [*options, "--time", parsed["time"]]
        sums = [sum(row["self_ns"] for row in rows) for rows in (parsed["rows"], view(other)["rows"])]
        if set(sums) != {parsed["traced_ns"]}:
            raise AssertionError(f"by {by} and by {other} the rows add up to {sums}, not to {parsed['traced_ns']}")
    return parsed


def column(parsed_report, key):
    """One figure of each row, by the row's name."""
    return {row["name"]: row[key] for row in parsed_report["rows"]}


def points_misplaced(found, true):
    """The percentage of the time that stands in the wrong row. Each is a dict of times by name."""
    sums = [sum(figures.values()) or 1 for figures in (found, true)]
    return 50 * sum(abs(found.get(name, 0) / sums[0] - true.get(name, 0) / sums[1]) for name in found.keys() | true.keys())


class Workspace:
    """A folder in which to write sources, build them with the plugin and run them."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def write(self, name, text):
        """Writes bytes as they are, or text without its common indentation."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return path

    def run(self, *command, **options):
        return run(*command, **{"cwd": self.folder, **options})

    def compile(self, compiler, *arguments, filter_text=None, cxx=None, **options):
        """Runs the compiler with the plugin; as C++ if `cxx` or a source's name says so."""
        if cxx is None:
            cxx = any(str(argument).endswith((".cc", ".cpp")) for argument in arguments)
        flags = [f"-fplugin={PLUGIN}", f"-I{PREFIX}/include", *compiler.verifying]
        if filter_text is not None:
            self.write("test.filter", filter_text)
            flags.append("-fplugin-arg-ttrace-filter=test.filter")
        return self.run(compiler.cxx if cxx else compiler.c, *flags, *arguments, **options)

    def build(self, compiler, *arguments, output="program", **options):
        """As compile(), and returns the path of what it made."""
        self.compile(compiler, *arguments, "-o", output, **options)
        return self.folder / output

    def trace(self, *command, env=None, **options):
        """Runs a traced program. Returns its CompletedProcess and a new folder with its traces."""
        traces = Path(tempfile.mkdtemp(prefix="traces-", dir=self.folder))
        return self.run(*command, env={"TTRACE_OUTPUT": traces, **(env or {})}, **options), traces


class TestCase(unittest.TestCase):
    """Each test gets `self.work`, a Workspace that is removed after it."""

    def setUp(self):
        self.work = self.new_workspace()

    def new_workspace(self):
        return Workspace(self.enterContext(tempfile.TemporaryDirectory(prefix="ttrace-test-")))
