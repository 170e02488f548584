#!/usr/bin/env python3
"""Measures how often `ttrace diff --fail-above 5%` is wrong, with five real runs a side.

Each try compares a pass manager with itself, which should pass, and with a run in which one pass
calls a shared, sampled helper so much more that the whole grows by 10%, which should fail and name
that pass. Run it on a quiet machine.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "cli/programs/passes.c"
LOOKUPS = {"inline": 1500, "gvn": 500, "dce": 250, "licm": 0}  # in thousands
GROWTH = 0.10


class Bench:
    def __init__(self, prefix: Path, compiler: str, folder: Path) -> None:
        self.ttrace, self.folder = prefix / "bin/ttrace", folder
        (folder / "passes.filter").write_text("category helper lookup\n")
        flags = [f"-fplugin={prefix}/lib/ttrace.so", "-fplugin-arg-ttrace-filter=passes.filter", f"-I{prefix}/include"]
        subprocess.run([compiler, "-O2", *flags, SOURCE, "-o", "passes"], cwd=folder, check=True)

    def record(self, lookups: dict[str, int]) -> str:
        runs = tempfile.mkdtemp(dir=self.folder)
        program = [self.folder / "passes", *(f"{name}={count}" for name, count in lookups.items())]
        subprocess.run([self.ttrace, "run", "--repeat", "5", "-o", runs, *program], capture_output=True, check=True)
        return runs

    def ask(self, *arguments: str) -> dict:
        result = subprocess.run([self.ttrace, *arguments, "--format", "json"], capture_output=True, check=False)
        if result.returncode > 1:
            raise SystemExit(result.stderr.decode())
        return json.loads(result.stdout)

    def planted(self) -> dict[str, int]:
        report = self.ask("report", self.record(LOOKUPS))
        share = next(row["self_ns"] for row in report["rows"] if row["name"] == "helper") / report["traced_ns"]
        return LOOKUPS | {"gvn": LOOKUPS["gvn"] + round(sum(LOOKUPS.values()) * GROWTH / share)}

    def gate(self, base: str, new: str) -> dict:
        return self.ask("diff", "--fail-above", "5%", base, new)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prefix", type=Path, help="an installed ttrace, or its build folder")
    parser.add_argument("--cc", default="gcc")
    parser.add_argument("--tries", type=int, default=20)
    options = parser.parse_args()

    tripped = caught = 0
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.prefix.resolve(), options.cc, Path(folder))
        planted = bench.planted()
        for _ in range(options.tries):
            same, base, slower = bench.record(LOOKUPS), bench.record(LOOKUPS), bench.record(planted)
            tripped += bench.gate(base, same)["gate"]["failed"]
            answer = bench.gate(base, slower)
            lead = answer["rows"][0]
            caught += answer["gate"]["failed"] and (lead["name"], lead["under"]) == ("helper", "gvn")
    print(f"no change:  the gate failed in {tripped} of {options.tries} tries")
    print(f"10% growth: caught, under the right caller, in {caught} of {options.tries} tries")


if __name__ == "__main__":
    main()
