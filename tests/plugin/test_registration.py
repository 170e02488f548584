"""How compiled code finds the runtime, and what it does where there is none."""

import shutil

import support
from matrix import over, traced_calls

MISSING = "ttrace: cannot load libttrace.so.1"
FILTER = "include timed_*\ncategory a a_*\n"

LIBRARY = """\
    #include <ttrace.h>
    inline int timed_inline(int n) { TTRACE_SCOPE("scope"); return n + 1; }
    extern "C" int a_library(int n) { return timed_inline(n); }
    """

HOST = """\
    #include <dlfcn.h>
    #include <errno.h>
    static int write(int n) { return n; } /* not libc's, which the plugin's code calls */
    int timed_use(void)
    {
        void *library = dlopen("./library.so", RTLD_NOW);
        int (*function)(int) = library ? (int (*)(int))dlsym(library, "a_library") : 0;
        if (!function || function(1) != write(2) || dlclose(library))
            return 3;
        return dlopen("./library.so", RTLD_NOW | RTLD_NOLOAD) ? 4 : 0;
    }
    int main(void) { return errno ? 1 : dlerror() ? 2 : timed_use(); }
    """


class Registration(support.TestCase):
    def build_both(self, compiler, plugin):
        self.work.write("test.filter", FILTER)
        self.work.write("library.cc", LIBRARY)
        self.work.write("host.c", HOST)
        flags = [f"-fplugin={plugin}", "-fplugin-arg-ttrace-filter=test.filter", f"-I{support.PREFIX}/include"]
        self.work.run(compiler.cxx, *flags, "-O2", "-shared", "-fPIC", "-Wl,-z,defs", "library.cc", "-o", "library.so")
        self.work.run(compiler.c, *flags, "-w", "-fno-builtin", "host.c", "-o", "host")

    @over(support.COMPILERS)
    def test_with_a_runtime_and_then_without(self, compiler):
        moved = self.work.folder / "lib"
        (moved / "ttrace").mkdir(parents=True)
        for name in ["ttrace.so", "libttrace.so.1", f"ttrace/{compiler.name}.so"]:
            shutil.copy(support.PREFIX / "lib" / name, moved / name)
        self.build_both(compiler, moved / "ttrace.so")
        self.assertEqual(traced_calls(self.work, "./host"), {"timed_use": 1, "timed_inline": 1, "scope": 1})

        shutil.rmtree(moved)
        result, traces = self.work.trace("./host")
        if any(traces.iterdir()):
            self.skipTest("a runtime is installed on this machine")
        self.assertEqual([line[: len(MISSING)] for line in result.stderr.splitlines()], [MISSING])

    @over(support.COMPILERS)
    def test_a_static_program_needs_the_library(self, compiler):
        self.work.write("a.c", "void a_work(void) {}\nvoid timed_work(void) { a_work(); }\n"
                               "int main(void) { timed_work(); return 0; }\n")
        self.work.compile(compiler, "-c", "a.c", filter_text=FILTER)
        link = [compiler.c, "-static", "a.o", f"-L{support.PREFIX}/lib"]
        self.assertEqual(self.work.run(*link, "-lttrace", "-o", "with").stderr, "")
        self.assertEqual(traced_calls(self.work, "./with"), {"timed_work": 1})
        self.assertEqual(self.work.run(*link, "-o", "without").stderr, "")
        self.assertIn(MISSING, self.work.trace("./without")[0].stderr)

    @over(support.COMPILERS)
    def test_code_with_nothing_to_trace_is_unchanged(self, compiler):
        self.work.write("a.c", "int other(int);\nint function(int n) { return n ? other(n) : 1; }\n")
        traced = self.work.build(compiler, "-O2", "-c", "a.c", output="traced.o", filter_text=FILTER)
        self.work.run(compiler.c, "-O2", "-c", "a.c")
        self.assertEqual(traced.read_bytes(), (self.work.folder / "a.o").read_bytes())
