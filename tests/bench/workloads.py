"""The real programs that the benchmark traces, and building them. Their code comes from Debian."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from common import HERE, Bench, Command, Compiler, output_of

FOLDER = HERE.parent / "workloads"


@dataclass(frozen=True)
class Workload:
    name: str
    sources: list[Path]
    flags: list[str]
    filter_file: Path
    arguments: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Build:
    program: Path
    objects: list[Path]
    compile_commands: list[Command]

    def code_bytes(self) -> int:
        """Code and read-only data, as size(1) counts them."""
        return int(output_of(["size", self.program]).splitlines()[1].split()[0])


def build(bench: Bench, workload: Workload, compiler: Compiler, name: str, flags: list[str]) -> Build:
    folder = bench.empty_folder(f"{workload.name}-{compiler.c}-{name}")
    driver = [compiler.cxx if workload.sources[0].suffix == ".cc" else compiler.c, "-O2", *workload.flags, *flags]
    objects = [folder / f"{source.stem}.o" for source in workload.sources]
    commands: list[Command] = [[*driver, "-c", source, "-o", made] for source, made in zip(workload.sources, objects)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(output_of, commands))
    output_of([*driver, *objects, "-lm", "-o", folder / "program"])
    return Build(folder / "program", objects, commands)


def duktape(filter_name: str = "components.filter") -> Workload:
    folder, library = FOLDER / "duktape", Path("/usr/share/duktape")
    sources = [folder / "run.c", library / "duktape.c"]
    return Workload("Duktape", sources, [f"-I{library}"], folder / filter_name, [str(folder / "work.js")])


def debian_source(bench: Bench, package: str) -> Path:
    """Unpacks a source package, from the mirror that the machine uses, leaving apt's own state alone."""
    folder = bench.work / f"source-{package}"
    if not any(folder.glob(f"{package}-*/")):
        (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
        form = "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main"
        lines = output_of(["apt-get", "indextargets", "--format", form, "Origin: Debian", "Label: Debian"])
        (folder / "sources.list").write_text("\n".join(sorted(set(lines.splitlines()))) + "\n")
        options = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": ""}
        apt = ["apt-get", "-qq", *(f"-oDir::{key}={folder / value}" for key, value in options.items())]
        output_of([*apt, "update"])
        output_of([*apt, "source", package], cwd=folder)
    return next(path for path in folder.glob(f"{package}-*") if path.is_dir())


def lua(bench: Bench) -> Workload:
    source = debian_source(bench, "lua5.4") / "src"
    for template in source.glob("*.h.in"):  # Debian's own header, which names the machine's folders
        shutil.copy(template, template.with_suffix(""))
    (source / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "x86_64-linux-gnu"\n')
    sources = sorted(path for path in source.glob("*.c") if path.name != "luac.c")
    folder = FOLDER / "lua"
    return Workload("Lua", sources, ["-DLUA_USE_POSIX"], folder / "components.filter", [str(folder / "work.lua")])


def json_for_cxx(bench: Bench) -> Workload:
    # A copy, because a filter's wildcards pass over system headers.
    include = bench.empty_folder("json-include")
    shutil.copytree("/usr/include/nlohmann", include / "nlohmann")
    folder = FOLDER / "json"
    return Workload("JSON", [folder / "work.cc"], ["-std=c++17", f"-I{include}"], folder / "components.filter")
