"""Code that builds without the plugin builds with it: modules, constexpr functions and GPU code."""

import support
from matrix import CLANGS, GCCS, over, traced_calls

NEW_CLANGS = [clang for clang in CLANGS if clang.major >= 17]

MODULES = {
    "shapes": """\
        module;
        #include <ttrace.h>
        export module shapes;
        export template <class T> T area(T side) { TTRACE_SCOPE("area"); return side * side; }
        export struct Shape { int sides(); };
        int Shape::sides() { return 4; }
        export TTRACE_IN("own") inline int annotated() { return 1; }
        """,
    "words": """\
        module;
        #include <ttrace.h>
        export module words;
        export inline int greet(int n) { TTRACE_SCOPE("greet"); TTRACE_DETAIL("%d", n); return n + 1; }
        """,
}


class Languages(support.TestCase):
    @over(GCCS + NEW_CLANGS)
    def test_modules(self, compiler):
        flags = ["-std=c++20", "-O2", "-fmodules-ts" if compiler in GCCS else "-fprebuilt-module-path=."]
        rules = "include Shape::sides area\n"
        for name, text in MODULES.items():
            self.work.write(f"{name}.cppm", text)
            own = "-xc++" if compiler in GCCS else f"-fmodule-output={name}.pcm"
            self.work.compile(compiler, *flags, own, "-c", f"{name}.cppm", cxx=True, filter_text=rules)
        self.work.write("main.cc", """\
            #include <ttrace.h>
            import shapes;
            import words;
            int main() { TTRACE_SCOPE("local"); return area(2) + greet(1) + greet(2) + Shape().sides() + annotated() != 14; }
            """)
        program = self.work.build(compiler, *flags, "main.cc", "shapes.o", "words.o", filter_text=rules)
        self.assertEqual(traced_calls(self.work, program),
                         {"local": 1, "area": 1, "area<int>": 1, "greet": 2, "Shape::sides": 1, "annotated": 1})

    @over(support.COMPILERS, ["-std=c++14 -O0", "-std=c++20 -O2"])
    def test_scopes_in_a_constexpr_function(self, compiler, flags):
        self.work.write("a.cc", """\
            #include <ttrace.h>
            constexpr int twice(int n)
            {
                TTRACE_SCOPE("fixed");
                TTRACE_DETAIL("%d", n);
                TTRACE_SCOPE_DYNAMIC("own", "dynamic");
                return 2 * n;
            }
            static_assert(twice(2) == 4, "");
            int main(int count, char **) { return twice(count) - 2; }
            """)
        strict = [*flags.split(), "-Wall", "-Wextra", "-Wpedantic", "-Werror", "a.cc"]
        self.work.run(compiler.cxx, f"-I{support.PREFIX}/include", "-fsyntax-only", *strict)
        self.assertEqual(traced_calls(self.work, self.work.build(compiler, *strict)), {"fixed": 1, "dynamic": 1})

    @over(NEW_CLANGS, [
        ("-fopenmp", "#pragma omp target map(n)\n n++;"),
        ("-xhip -nogpuinc -fgpu-rdc", "struct Device { __attribute__((device)) int get() { return 1; } };"),
    ])
    def test_the_host_part_of_gpu_code_is_traced(self, compiler, language):
        flags, device_code = language
        self.work.write("a.cc", f'#include <ttrace.h>\nint host(int n)\n{{\nTTRACE_SCOPE("step");\n{device_code}\nreturn n;\n}}\n')
        built = self.work.build(compiler, *flags.split(), "--offload-arch=gfx90a", "-nogpulib", "-O2", "-c", "a.cc",
                                output="a.o", filter_text="include host\n")
        self.assertIn(b"t2\0host\0", built.read_bytes())
