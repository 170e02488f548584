"""The flags of real builds. Each one works, or is an error; none loses the tracing in silence."""

import platform
import shutil

import support
from matrix import CLANGS, GCCS, over

FILTER = "include timed_*\ncategory sampled sampled_*\n"

HEADER = """\
    #include <ttrace.h>
    #ifdef __cplusplus
    extern "C" {
    #endif
    TTRACE_IN("own") void annotated(void);
    void timed_step(void);
    void sampled_wait(void);
    #ifdef __cplusplus
    }
    #endif
    """

MAIN = """\
    #include "shared.h"
    void timed_step(void) { TTRACE_SCOPE("scope"); TTRACE_DETAIL("%d", 1); }
    int main(void) { annotated(); sampled_wait(); return 0; }
    """

OTHER = """\
    #include "shared.h"
    #include <unistd.h>
    void annotated(void) { timed_step(); timed_step(); }
    void sampled_wait(void) { usleep(200000); }
    """

CALLS = {"annotated": 1, "timed_step": 2, "scope": 2, "sampled_wait": None}
STRICT = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual -Wmissing-declarations -Werror"
LINKERS = [name for name in ["gold", "lld"] if shutil.which(f"ld.{name}")]


class Flags(support.TestCase):
    def write_sources(self):
        for name, text in [("shared.h", HEADER), ("main.c", MAIN), ("other.c", OTHER)]:
            self.work.write(name, text)

    def compile(self, compiler, flags, **options):
        return self.work.compile(compiler, *flags.split(), filter_text=FILTER, cxx="c++" in flags, **options)

    def assert_traced(self):
        result, traces = self.work.trace("./a.out")
        self.assertEqual(result.stderr, "")
        calls = support.column(support.report(traces), "calls")
        calls.pop("(unsampled)", None)  # On a busy machine, the sampler starts late.
        self.assertEqual(calls, CALLS)

    def assert_works(self, compiler, flags):
        self.write_sources()
        self.assertEqual(self.compile(compiler, f"{flags} main.c other.c").stderr, "")
        self.assert_traced()

    def assert_refused(self, compiler, flags, message):
        self.write_sources()
        self.assertRegex(self.compile(compiler, f"{flags} -c main.c", status=1).stderr, f"error: ttrace: .*{message}")

    @over(support.COMPILERS, [
        "-O2 -flto",
        "-Og -g3 -fno-omit-frame-pointer -fstack-protector-all -D_FORTIFY_SOURCE=2",
        f"-O2 -std=gnu99 {STRICT} -fno-pie -no-pie -ffunction-sections -fdata-sections -Wl,--gc-sections",
        f"-Os -xc++ -std=c++11 {STRICT} -fPIC -fvisibility=hidden -fno-exceptions -fno-rtti -Wl,-z,defs",
    ])
    def test_flags(self, compiler, flags):
        self.assert_works(compiler, flags)

    @over(support.representatives(support.SYSTEM_COMPILERS), LINKERS)
    def test_linkers(self, compiler, linker):
        self.assert_works(compiler, f"-O2 -fuse-ld={linker} -ffunction-sections -Wl,--gc-sections,--icf=all")

    @over(CLANGS)
    def test_thin_lto_needs_no_plugin_to_link(self, compiler):
        self.write_sources()
        self.compile(compiler, "-O2 -flto=thin -c main.c other.c")
        self.work.run(compiler.c, "-O2", "-flto=thin", "main.o", "other.o")
        self.assert_traced()

    @over(CLANGS[-1:])
    def test_control_flow_integrity_lets_the_hooks_through(self, compiler):
        self.assert_works(compiler, "-O2 -flto -fvisibility=hidden -fsanitize=cfi -fno-sanitize-ignorelist")

    @over(support.COMPILERS, ["address,undefined", "thread"])
    def test_sanitizers(self, compiler, sanitizers):
        self.work.write("empty.c", "int main(void) { return 0; }\n")
        flag = f"-fsanitize={sanitizers}"
        if self.work.run("sh", "-c", f"{compiler.c} {flag} empty.c && ./a.out", status=None).returncode:
            self.skipTest(f"{flag} does not work here even without ttrace")
        self.assert_works(compiler, f"-O1 {flag}")

    @over(GCCS[:1], CLANGS[:1], [False, True])
    def test_objects_of_both_compilers_in_one_program(self, gcc, clang, swapped):
        first, second = (clang, gcc) if swapped else (gcc, clang)
        self.write_sources()
        self.compile(first, "-O2 -c main.c")
        self.compile(second, "-O2 -fPIC -c other.c")
        self.work.run(first.c, "main.o", "other.o")
        self.assert_traced()

    @over(support.COMPILERS)
    def test_a_precompiled_header_keeps_its_attributes(self, compiler):
        self.write_sources()
        self.compile(compiler, "-c -x c-header shared.h -o shared.h.gch")
        self.work.write("main.c", MAIN.replace('#include "shared.h"', ""))
        self.work.write("other.c", OTHER.replace('#include "shared.h"', ""))
        self.compile(compiler, "-include shared.h -Werror -Winvalid-pch main.c other.c")
        self.assert_traced()

    @over(CLANGS)
    def test_a_header_precompiled_without_the_plugin_is_refused(self, compiler):
        self.write_sources()
        self.work.run(compiler.c, f"-I{support.PREFIX}/include", "-c", "-x", "c-header", "shared.h", "-o", "shared.pch")
        result = self.compile(compiler, "-include-pch shared.pch -c main.c", status=1)
        self.assertIn("precompiled without the plugin", result.stderr)

    @over(support.COMPILERS)
    def test_the_same_source_gives_the_same_object(self, compiler):
        self.write_sources()
        for name in ["first.o", "second.o"]:
            # Some Clangs record their command line, so it must not differ.
            self.compile(compiler, "-O2 -g -xc++ -c other.c")
            (self.work.folder / "other.o").rename(self.work.folder / name)
        self.assertEqual((self.work.folder / "first.o").read_bytes(), (self.work.folder / "second.o").read_bytes())

    @over(GCCS)
    def test_gcc_saves_its_temporary_files(self, compiler):
        self.assert_works(compiler, "-save-temps -g3")

    @over(CLANGS)
    def test_clang_refuses_to_run_without_its_passes(self, compiler):
        self.assert_refused(compiler, "-save-temps", "-save-temps")
        if compiler.major == 14:
            self.assert_refused(compiler, "-flegacy-pass-manager", "legacy pass manager")

    @over(CLANGS)
    def test_clang_compiles_for_both_processors_and_no_other(self, compiler):
        self.work.write("a.c", "void other(void);\nvoid sampled_a(void) { other(); }\nvoid timed_a(void) {}\n")
        for target, word in [("aarch64", "tpidr_el0"), ("x86_64", "%fs:")]:
            for model in ["-fPIE", "-fPIC"]:
                assembly = self.compile(compiler, f"--target={target}-linux-gnu {model} -O2 -S a.c -o -").stdout
                self.assertIn(word, assembly.partition("sampled_a:")[2].partition("timed_a:")[0].lower())
        self.assertIn("cannot trace code for riscv64",
                      self.compile(compiler, "--target=riscv64-linux-gnu -c a.c", status=1).stderr)

    @over(support.COMPILERS if platform.machine() == "x86_64" else [])
    def test_32_bit_code_is_refused(self, compiler):
        self.work.write("a.c", "void timed_a(void) {}\n")
        self.assertRegex(self.compile(compiler, "-m32 -c a.c", status=1).stderr, "ttrace: .*x86-64")
