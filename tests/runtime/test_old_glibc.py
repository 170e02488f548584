"""ttrace on a glibc that keeps dlopen() and threads outside libc. A GCC with such a sysroot builds the
plugin, the runtime and the programs, which then run on that sysroot's loader and libraries."""

import re
import shutil
from pathlib import Path

import scenarios
import support
from scenarios import MODES, PROGRAMS, STATUS

BUILD = support.PREFIX / "tests/old_glibc"
GCC = Path(re.search("^TTRACE_TEST_OLD_GLIBC:.*=(.*)", (support.PREFIX / "CMakeCache.txt").read_text(), re.MULTILINE)[1])
SYSROOT = Path(support.run(GCC, "-print-sysroot").stdout.strip())
LIBRARIES = (SYSROOT / "lib64").resolve()
# Unlike a run path, an old-style one also serves the libraries that the program loads.
OLD_LOADER = f"-Wl,--dynamic-linker={LIBRARIES}/ld-linux-x86-64.so.2,--disable-new-dtags,-rpath={LIBRARIES}"
PRINT_VERSION = """
    #include <gnu/libc-version.h>
    #include <stdio.h>
    int t_print(void) { return puts(gnu_get_libc_version()) < 0; }
    int main(void) { return t_print(); }
    """


class OldGlibc(support.TestCase):
    @classmethod
    def setUpClass(cls):
        name = "gcc-" + support.run(GCC, "-dumpversion").stdout.strip().partition(".")[0]
        options = [f"-DCMAKE_C_COMPILER={GCC}", f"-DCMAKE_CXX_COMPILER={GCC.with_name('g++')}", "-DTTRACE_WERROR=ON"]
        options += [f"-DTTRACE_BACKENDS={name}", "-DTTRACE_BUILD_COMMAND=OFF"]
        support.run("cmake", "-S", support.SOURCE, "-B", BUILD, "-G", "Ninja", *options)
        support.run("cmake", "--build", BUILD, timeout=None)
        support.run(GCC, "-O2", "-c", PROGRAMS / "foreign.c", "-o", BUILD / "foreign.o")
        target = support.run(GCC, "-dumpmachine").stdout.strip()
        cls.compilers = {name: [GCC]}
        for clang in support.representatives(support.SYSTEM_COMPILERS):
            if clang.family == "clang":
                shutil.copy(support.PREFIX / f"lib/ttrace/{clang}.so", BUILD / "lib/ttrace")
                cls.compilers[clang.name] = [clang.c, f"--target={target}", f"--sysroot={SYSROOT}", f"--gcc-toolchain={GCC.parents[1]}"]

    def build(self, source, mode, *flags, compiler=(GCC,), loader=(OLD_LOADER,)):
        self.work.write("test.filter", scenarios.filter_for(mode, source))
        plugin = [f"-fplugin={BUILD}/lib/ttrace.so", "-fplugin-arg-ttrace-filter=test.filter", f"-I{BUILD}/include"]
        self.work.run(*compiler, "-O2", *plugin, source, *flags, *loader, "-o", "program")
        return ["./program"]

    def traced_version(self, *flags, **options):
        """The glibc that a program says it runs on, once its trace has been checked."""
        command = self.build(self.work.write("version.c", PRINT_VERSION), "timed", *flags, **options)
        result, traces = self.work.trace(*command)
        self.assertEqual(result.stderr, "")
        self.assertEqual(support.column(support.report(traces), "calls"), {"t_print": 1})
        return tuple(map(int, result.stdout.split(".")))

    def test_a_program_needs_no_link_flag(self):
        for name, compiler in self.compilers.items():
            for flags in ["-fPIE", "-pie"], ["-fno-pie", "-no-pie"], ["-Wl,--no-as-needed", "-ldl"]:
                with self.subTest(name, flags=flags):
                    self.assertLessEqual(self.traced_version(*flags, compiler=compiler), (2, 28))

    def test_the_program_is_traced_on_a_later_glibc_too(self):
        for name, compiler in self.compilers.items():
            for flags in ["-fPIE", "-pie"], ["-fno-pie", "-no-pie"]:
                with self.subTest(name, flags=flags):
                    self.assertGreater(self.traced_version(*flags, compiler=compiler, loader=()), (2, 28))

    def test_a_static_program_without_the_runtime_runs_untraced(self):
        command = self.build(self.work.write("version.c", PRINT_VERSION), "timed", "-static", loader=())
        result, traces = self.work.trace(*command)
        self.assertIn("link it with -lttrace", result.stderr)
        self.assertEqual(scenarios.files(traces), [])

    def test_scenarios(self):
        for source in "leaving.c", "stacks.c", "processes.c":
            for mode in MODES:
                command = self.build(PROGRAMS / source, mode, BUILD / "foreign.o", "-pthread", "-ldl", "-lrt")
                scenarios.check_each(self, command, scenarios.names_in(source), mode, mode)

    def test_linked_with_the_runtime(self):
        asked = support.run("pkg-config", "--static", "--libs", BUILD / "lib/pkgconfig/ttrace.pc").stdout.split()
        static = ["-static", *(flag for flag in asked if not flag.startswith("-fplugin"))]
        shared = [f"-L{BUILD}/lib", f"-Wl,-rpath={BUILD}/lib", "-lttrace", "-pthread"]
        for flags, loader in (shared, [OLD_LOADER]), (static, []):
            with self.subTest(flags[0]):
                command = self.build(PROGRAMS / "busy.c", "both", *flags, loader=loader)
                result, traces = self.work.trace(*command, 30000, status=STATUS)
                report = support.report(traces)
                self.assertEqual((result.stderr, support.column(report, "calls")["t_round"]), ("", 90000))
                self.assertGreater(support.column(report, "self_ns")["sampled_work"], 0)
