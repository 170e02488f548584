"""Traced programs that are dear to build, kept in the build folder from one run to the next."""

import functools
import hashlib
import shutil
from pathlib import Path

import support


@functools.cache
def toolchain_digest(compiler):
    """The runtime is no part of it: programs load that when they start."""
    digest = hashlib.sha256(support.run(compiler.c, "--version").stdout.encode())
    back_end = support.PREFIX / f"lib/ttrace/{compiler}.so"
    for path in (support.PLUGIN, back_end, support.PREFIX / "include/ttrace.h", Path(support.__file__)):
        digest.update(bytes(path) + path.read_bytes())
    return digest.digest()


def kept_build(name, compiler, outputs, filter_text, inputs):
    """Returns a Workspace with `outputs`, a dict of file names and the compiler's arguments for each.

    `inputs` are all the files that the compiler reads, but for the system's. It builds only if they,
    the arguments, the filter, the plugin or the compiler differ from last time.
    """
    digest = hashlib.sha256(toolchain_digest(compiler) + repr((outputs, filter_text)).encode())
    for path in inputs:
        digest.update(path.read_bytes())
    work = support.Workspace(support.PREFIX / "tests/kept" / name)
    stamp = work.folder / "digest"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        shutil.rmtree(work.folder, ignore_errors=True)
        for output, arguments in outputs.items():
            work.build(compiler, *arguments, filter_text=filter_text, output=output)
        stamp.write_text(digest.hexdigest())
    return work
