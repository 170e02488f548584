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
        self.work.run(compiler.c, *flags, "-w", "-fno-builtin", "host.c", "-ldl", "-o", "host")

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
        self.assertRegex(result.stderr, "No such file or directory.* install ttrace")

        moved.mkdir()
        self.work.write("lib/libttrace.so.1", "damaged")
        self.assertRegex(self.work.trace("./host")[0].stderr, f"file too short.* LD_PRELOAD={moved}/libttrace.so.1")

    @over(support.COMPILERS)
    def test_a_scope_that_runs_before_its_modules_constructor(self, compiler):
        self.work.write("library.c", "void timed_early(void), plain(void);\n"
                                     "__attribute__((constructor)) static void start(void) { timed_early(); plain(); }\n")
        self.work.run(compiler.c, "-shared", "-fPIC", "library.c", "-o", "library.so")
        self.work.write("a.c", "void timed_early(void) {}\nint main(void) { timed_early(); return 0; }\n")
        self.work.write("b.c", '#include <ttrace.h>\nvoid plain(void) { TTRACE_SCOPE("scope"); }\n')
        program = self.work.build(compiler, "-O2", "a.c", "b.c", "-Wl,--no-as-needed", "./library.so", filter_text=FILTER)
        self.assertEqual(traced_calls(self.work, program), {"timed_early": 2, "scope": 1})

    @over(support.COMPILERS)
    def test_the_runtime_is_not_loaded_from_inside_the_programs_own_allocator(self, compiler):
        self.work.write("library.c", "#include <stdlib.h>\nvoid *volatile kept;\n"
                                     "__attribute__((constructor)) static void start(void) { kept = malloc(1); }\n")
        self.work.run(compiler.c, "-shared", "-fPIC", "library.c", "-o", "library.so")
        self.work.write("inner.c", "#include <stddef.h>\nvoid *__libc_malloc(size_t);\n"
                                   "void *timed_locked(size_t size) { return __libc_malloc(size); }\n")
        self.work.write("a.c", """\
            #include <stdlib.h>
            void *timed_locked(size_t);
            static int locked;
            void *malloc(size_t size) { if (locked++) abort(); void *block = timed_locked(size); locked--; return block; }
            int main(void) { return 0; }
            """)
        self.work.trace(self.work.build(compiler, "a.c", "inner.c", "-Wl,--no-as-needed", "./library.so", filter_text=FILTER))

    @over(support.COMPILERS, ["program", "library"])
    def test_a_resolver_may_call_a_timed_function_of_another_file(self, compiler, module):
        self.work.write("probe.c", '__attribute__((visibility("hidden"))) int timed_probe(void) { return 1; }\n')
        self.work.write("a.c", """\
            __attribute__((visibility("hidden"))) int timed_probe(void);
            static int chosen(void) { return 0; }
            static int (*resolve(void))(void) { return timed_probe() ? chosen : 0; }
            static int function(void) __attribute__((ifunc("resolve")));
            int main(void) { return function(); }
            """)
        self.work.write("host.c", '#include <dlfcn.h>\nint main(void) { return ((int (*)(void))'
                                  'dlsym(dlopen("./program", RTLD_NOW), "main"))(); }\n')
        self.work.run(compiler.c, "host.c", "-ldl", "-o", "host")
        program = self.work.build(compiler, "a.c", "probe.c", *(["-shared", "-fPIC"] if module == "library" else []),
                                  filter_text=FILTER)
        self.assertEqual(self.work.trace("./host" if module == "library" else program)[0].stderr, "")

    @over(support.COMPILERS)
    def test_a_unit_says_which_literal_names_matched_and_where_it_was_compiled(self, compiler):
        top = self.work.write("top.filter", "include defined typo glob* poll lib:calloc\nexclude hidden\nyields pause\n")
        self.work.write("sub/folder/a.c", "#include <poll.h>\nvoid hidden(void) { poll(0, 0, 0); }\nvoid defined(void) {}\n")
        self.work.compile(compiler, f"-fplugin-arg-ttrace-filter={top}", "-c", "a.c", cwd=self.work.folder / "sub/folder")
        contents = (self.work.folder / "sub/folder/a.o").read_bytes()
        for text in [b"sub/folder\0", b"+defined\0+poll\0+hidden\0\0", b"-defined\0-typo\0-poll\0-hidden\0-pause\0\0"]:
            self.assertIn(text, contents)

    @over(support.COMPILERS)
    def test_a_static_program_needs_the_library(self, compiler):
        self.work.write("a.c", "void a_work(void) {}\nvoid timed_work(void) { a_work(); }\n"
                               "int main(void) { timed_work(); return 0; }\n")
        self.work.compile(compiler, "-c", "a.c", filter_text=FILTER)
        link = [compiler.c, "-static", "a.o", f"-L{support.PREFIX}/lib"]
        self.assertEqual(self.work.run(*link, "-lttrace", "-ldl", "-lpthread", "-o", "with").stderr, "")
        self.assertEqual(traced_calls(self.work, "./with"), {"timed_work": 1})
        self.assertEqual(self.work.run(*link, "-o", "without").stderr, "")
        self.assertIn(MISSING, self.work.trace("./without")[0].stderr)

    @over(support.COMPILERS)
    def test_code_with_nothing_to_trace_is_unchanged(self, compiler):
        self.work.write("a.c", "int other(int);\nint function(int n) { return n ? other(n) : 1; }\n")
        traced = self.work.build(compiler, "-O2", "-c", "a.c", output="traced.o", filter_text=FILTER)
        self.work.run(compiler.c, "-O2", "-c", "a.c")
        self.assertEqual(traced.read_bytes(), (self.work.folder / "a.o").read_bytes())
