"""What only the GCC back end has to get right. tests/plugin has what all back ends share."""

import platform
from pathlib import Path

import support
from plugin.matrix import GCCS, median_share, over, stated_calls, traced_calls

PROGRAMS = Path(__file__).resolve().parent / "programs"
REPRESENTATIVES = [compiler for compiler in support.representatives() if compiler in GCCS]
CHECKED = ["-fchecking=2", "-Wall", "-Wextra", "-Werror"]
SOURCES = ["extensions.c", "classes.cc -std=c++20 -pthread", "regions.c -fopenmp -Wno-clobbered"]
TIMED = "include t_*\n"
SAMPLED = "category rest *\ncategory own t_*\ncategory odd t_odd t_Base::* t_nested t_chosen\n"


class Constructs(support.TestCase):
    def build(self, compiler, source, flags, filter_text):
        name, *own_flags = source.split()
        return self.work.build(compiler, PROGRAMS / name, *own_flags, *CHECKED, *flags.split(),
                               filter_text=filter_text)

    @over(GCCS, SOURCES, ["-O0", "-O2"])
    def test_timed(self, compiler, source, flags):
        calls = traced_calls(self.work, self.build(compiler, source, flags, TIMED))
        for of_any_length in ["t_even", "t_odd"]:
            calls.pop(of_any_length, None)
        self.assertEqual(calls, stated_calls(PROGRAMS / source.split()[0]))

    @over(GCCS, SOURCES, ["-O0 -fPIC -fnon-call-exceptions", "-O2 -g -fcompare-debug"])
    def test_sampled(self, compiler, source, flags):
        self.work.trace(self.build(compiler, source, flags, SAMPLED))

    @over(GCCS)
    def test_a_hook_in_dead_code_leaves_the_module_writable(self, compiler):
        self.work.write("a.cc", "void safe() noexcept {}\nint main() { try { safe(); } catch (...) {} }\n")
        self.work.trace(self.work.build(compiler, "-O2", "a.cc", filter_text=SAMPLED))

    @over(GCCS)
    def test_a_guarded_call_that_never_returns_ends_its_block(self, compiler):
        self.work.write("a.cc", 'extern "C" void abort();\nint get();\nvoid check() { if (get()) abort(); }\n')
        self.assertIn("_Unwind_Resume", self.work.compile(compiler, "-O2", "-S", "a.cc", "-o", "-", filter_text=SAMPLED).stdout)

    @over(GCCS)
    def test_a_timed_recursion_that_returns_a_vector(self, compiler):
        self.work.write("a.c", """\
            typedef int pair __attribute__((vector_size(8)));
            __attribute__((noipa)) pair t_flip(int depth) { return depth <= 0 ? (pair){3, 5} : -t_flip(depth - 1); }
            int main(void) { return t_flip(3)[1] != -5; }
            """)
        self.assertEqual(traced_calls(self.work, self.work.build(compiler, "-O2", "a.c", filter_text=TIMED)), {"t_flip": 4})

    @over(REPRESENTATIVES)
    def test_variants_that_share_a_body_count_once(self, compiler):
        program = self.build(compiler, SOURCES[1], "-O2 -fdeclone-ctor-dtor", TIMED)
        self.assertEqual(traced_calls(self.work, program), stated_calls(PROGRAMS / "classes.cc"))

    @over(REPRESENTATIVES if platform.machine() == "x86_64" else [], ["-fPIE", "-fPIC"])
    def test_intel_syntax(self, compiler, model):
        self.work.trace(self.build(compiler, "extensions.c", f"-O2 -masm=intel {model}", SAMPLED))


class LinkTime(support.TestCase):
    def compile(self, compiler, filter_text, *flags):
        self.work.write("main.c", "void t_wait(void);\nint main(void) { t_wait(); }\n")
        self.work.write("wait.c", "#include <unistd.h>\nvoid t_wait(void) { usleep(150000); }\n")
        self.work.compile(compiler, "-O2", "-flto", *flags, "-c", "main.c", "wait.c", filter_text=filter_text)

    def assert_sampled(self):
        self.assertGreater(median_share(self.work, "./a.out", "own"), 80)

    @over(GCCS)
    def test_timed_code_needs_no_plugin_to_link(self, compiler):
        self.compile(compiler, TIMED)
        self.work.run(compiler.c, "-flto", "-Werror", "main.o", "wait.o")
        self.assertEqual(traced_calls(self.work, "./a.out"), {"t_wait": 1})

    @over(GCCS)
    def test_sampled_code_is_not_lost_in_silence(self, compiler):
        self.compile(compiler, SAMPLED)
        result = self.work.run(compiler.c, "-flto", "main.o", "wait.o", status=1)
        self.assertIn("add -fplugin=ttrace.so to the link line", result.stderr)

    @over(GCCS, ["one", "max"])
    def test_the_link_line_needs_no_filter(self, compiler, partitions):
        self.compile(compiler, SAMPLED, "-fno-inline")
        self.work.compile(compiler, "-flto=1", f"-flto-partition={partitions}", *CHECKED, "main.o", "wait.o")
        self.assert_sampled()

    @over(GCCS)
    def test_calls_of_a_library_are_found_at_the_link(self, compiler):
        self.compile(compiler, "category own lib:usleep\ninclude usleep\n")
        self.work.compile(compiler, "-flto", *CHECKED, "main.o", "wait.o")
        self.assertEqual(traced_calls(self.work, "./a.out"), {"usleep": 1})

    @over(REPRESENTATIVES)
    def test_fat_objects_link_without_the_optimiser(self, compiler):
        self.compile(compiler, SAMPLED, "-ffat-lto-objects")
        self.work.run(compiler.c, "-fno-lto", "main.o", "wait.o")
        self.assert_sampled()
