"""One runtime and one trace for a process, however its libraries are linked and loaded."""

import shutil

import scenarios
import support
from scenarios import ARCHIVE, MODES


class Libraries(support.TestCase):
    def library(self, name, mode, *flags):
        built = scenarios.program("library.c", mode=mode, flags=["-shared", "-fPIC", *flags])
        return shutil.copy(built, self.work.folder / name)

    def untraced_host(self):
        sources = scenarios.PROGRAMS / "steps.c", scenarios.foreign_object()
        self.work.run(scenarios.COMPILER.c, f"-I{support.PREFIX}/include", *sources, "-o", "host")
        return "./host"

    def check(self, mode, *command, **options):
        with self.subTest(f"{mode}: {' '.join(map(str, command[1:]))}"):
            report = scenarios.check(self, self.work, command, mode, **options)
            self.assertEqual((len(report["files"]), report["complete"]), (1, True))

    def test_loaded_by_an_untraced_program(self):
        host = self.untraced_host()
        for mode in MODES:
            first, second = self.library("first.so", mode), self.library("second.so", mode)
            self.check(mode, host, "load", first, "unload", "load", second, "load", first)
            self.check(mode, host, "load", first, "load", second, env={"DEEPBIND": 1})
            self.check(mode, host, "load-both", first, second)

    def test_a_library_with_the_archive_in_it(self):
        host = self.untraced_host()
        for mode in MODES:
            plain = self.library("plain.so", mode)
            flags = ARCHIVE, "-Wl,--gc-sections"
            first, second = self.library("first.so", mode, *flags), self.library("second.so", mode, *flags)
            self.check(mode, host, "load", first, "unload")
            self.check(mode, host, "load", first, "unload", "load", second, "unload", "load", plain)
            self.check(mode, host, "load", plain, "load", first, "unload")

    def test_a_program_with_the_archive_in_it(self):
        for mode in MODES:
            library = self.library("library.so", mode)
            self.check(mode, scenarios.steps(mode, [ARCHIVE]), "work", "load", library, "unload", "work")

    def test_libraries_that_start_before_the_program(self):
        for mode in MODES:
            preloaded = f"{self.library('first.so', mode)} {self.library('second.so', mode)}"
            for flags in ([], [ARCHIVE]):
                command = scenarios.steps(mode, flags), "work", "load", self.work.folder / "first.so"
                self.check(mode, *command, env={"LD_PRELOAD": preloaded})
