"""Measures ttrace beside its peers, and prints a table in Markdown for each part. scripts/bench runs it."""

import argparse
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import handing_over
import page_opening
import redis_server
import runtime_costs
import truth
import whole_programs
import whole_stacks
from common import COMPILERS, Bench, Row

PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "duktape": whole_programs.duktape_rows,
    "lua": whole_programs.lua_rows,
    "json": whole_programs.json_rows,
    "perf": whole_stacks.perf_rows,
    "calls": runtime_costs.call_rows,
    "threads": handing_over.handing_over_rows,
    "scale": runtime_costs.scale_rows,
    "truth": truth.truth_rows,
    "redis": redis_server.redis_rows,
    "page": page_opening.page_rows,
}


def print_cells(*cells: str) -> None:
    widths = [50, 11, *(14 for _ in COMPILERS), 42]
    print("| " + " | ".join(cell.ljust(width) for cell, width in zip(cells, widths)) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True, help="a built or installed ttrace")
    parser.add_argument("--work", type=Path, required=True, help="a folder for what it builds")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(arguments.prefix.resolve(), arguments.work.resolve())

    processors = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{len(processors)} cores of {processors[0]}")
    for part in arguments.parts or PARTS:
        print()
        print_cells(part, "at most", *(compiler.name for compiler in COMPILERS), "peers")
        print_cells(*["---"] * (3 + len(COMPILERS)))
        for row in PARTS[part](bench):
            print_cells(row.what, row.target, *row.figures, *[""] * (len(COMPILERS) - len(row.figures)), row.peers)


if __name__ == "__main__":
    main()
