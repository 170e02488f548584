"""The cross-built runtime under qemu-user, with programs from Clang and from the cross GCC."""

import shutil

import scenarios
import support
from scenarios import MODES, PROGRAMS, STATUS

TARGET = "aarch64-linux-gnu"
BUILD = support.PREFIX / "tests/aarch64"
RUNTIME = BUILD / "runtime/lib"
QEMU = ["qemu-aarch64", "-L", f"/usr/{TARGET}", "-E", f"LD_LIBRARY_PATH={RUNTIME}"]
WORK_NS = 300_000_000  # Code takes milliseconds to translate when it first runs.
# qemu-user has no such clone(), and can deadlock in itself when a busy process forks.
NOT_EMULATED = ("clone_", "fork_storm", "fork_in_a_signal_handler")


def cmake(name, target, *options):
    support.run("cmake", "-S", support.SOURCE, "-B", BUILD / name, "-G", "Ninja", "-DTTRACE_WERROR=ON", *options)
    support.run("cmake", "--build", BUILD / name, "--target", target)


class Aarch64(support.TestCase):
    @classmethod
    def setUpClass(cls):
        gcc = shutil.which(f"{TARGET}-gcc")
        name = "gcc-" + support.run(gcc, "-dumpversion").stdout.strip()
        cmake("runtime", "all", "--toolchain", support.SOURCE / f"cmake/{TARGET}.cmake")
        back_end = f"-DTTRACE_BACKENDS={name}", f"-DTTRACE_GCC_COMPILERS={gcc}"
        cmake("plugin", f"ttrace_{name}", "-DTTRACE_BUILD_COMMAND=OFF", *back_end)
        support.run(gcc, "-O2", "-c", PROGRAMS / "foreign.c", "-o", BUILD / "foreign.o")
        clang = next(each for each in support.representatives(support.SYSTEM_COMPILERS) if each.family == "clang")
        cls.compilers = {
            "gcc": [gcc, f"-fplugin={BUILD}/plugin/lib/ttrace.so"],
            "clang": [clang.c, f"--target={TARGET}", f"-fplugin={support.PLUGIN}"],
        }

    def build(self, compiler, source, mode, *flags):
        self.work.write("test.filter", scenarios.filter_for(mode, PROGRAMS / source))
        common = ["-O2", "-fplugin-arg-ttrace-filter=test.filter", f"-I{support.PREFIX}/include"]
        inputs = PROGRAMS / source, BUILD / "foreign.o"
        self.work.run(*self.compilers[compiler], *common, *inputs, *flags, "-o", "program")
        return [*QEMU, "./program"]

    def test_scenarios(self):
        # qemu-user 7.2 aborts when the child of a process with threads starts one, as a sampled child does.
        for source, modes in ("leaving.c", MODES), ("stacks.c", MODES), ("processes.c", ["timed"]):
            names = [name for name in scenarios.names_in(source) if not name.startswith(NOT_EMULATED)]
            for compiler in self.compilers:
                for mode in modes:
                    command = self.build(compiler, source, mode, f"-DWORK_NS={WORK_NS}")
                    scenarios.check_each(self, command, names, mode, f"{mode}, {compiler}", work_ns=WORK_NS)

    def test_position_independent_and_static(self):
        for compiler in self.compilers:
            for flags in (["-fPIC"], ["-static", RUNTIME / "libttrace.a"]):
                result, traces = self.work.trace(*self.build(compiler, "busy.c", "both", *flags), 3000, status=STATUS)
                report = support.report(traces)
                self.assertEqual((result.stderr, support.column(report, "calls")["t_round"]), ("", 9000))
                self.assertGreater(support.column(report, "self_ns")["sampled_work"], 0)
