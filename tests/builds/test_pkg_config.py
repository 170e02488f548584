"""`pkg-config ttrace`, from Make, Meson and autotools."""

import support
from user_project import ProjectTest

SLOW_SHAPES = """
    #include <time.h>
    int area(int side) { while (clock() < CLOCKS_PER_SEC / 10); return side * side; }
    int perimeter(int side) { return 4 * side; }
"""


class PkgConfig(ProjectTest):
    def setUp(self):
        super().setUp()
        self.env = {"PKG_CONFIG_PATH": self.install() / "lib/pkgconfig", "CCACHE_DIR": self.work.folder / "cache"}

    def test_make_follows_the_filter_under_ccache(self):
        for compiler in support.representatives():
            with self.subTest(compiler=str(compiler)):
                work = self.copy_project()
                make = ["make", f"CC=ccache {compiler.c} -O2 -Werror"]
                self.check_follows_the_filter(work, lambda: work.run(*make, env=self.env), "./app")

    def test_ccache_serves_an_object_only_for_the_filter_that_made_it(self):
        for compiler in support.representatives():
            with self.subTest(compiler=str(compiler)):
                work = self.copy_project()
                make = ["make", "--always-make", f"CC=ccache {compiler.c}"]
                # Or its direct mode would pass over files as new as these.
                env = self.env | {"CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}
                for command in (make, ["ccache", "--zero-stats"], make):
                    work.run(*command, env=env)
                self.assertIn("direct_cache_hit\t3\n", work.run("ccache", "--print-stats", env=self.env).stdout)
                self.check_follows_the_filter(work, lambda: work.run(*make, env=env), "./app")

    def test_meson(self):
        work = self.copy_project()
        env = self.env | {"CC": support.COMPILERS[0].c}
        work.run("meson", "setup", "build", env=env)
        self.check_follows_the_filter(work, lambda: work.run("ninja", "-C", "build", env=env), "build/app")

    def test_autotools(self):
        work = self.copy_project()
        work.run("autoreconf", "--install")
        work.run("./configure", f"CC={support.COMPILERS[0].c}", env=self.env)
        self.check_follows_the_filter(work, lambda: work.run("make"), "./app")

    def test_libtool_with_link_time_optimisation(self):
        """libtool drops -fplugin from the flags of a library's link, but keeps all of CC."""
        gcc = next(compiler for compiler in support.SYSTEM_COMPILERS if compiler.family == "gcc")
        work = self.copy_project()
        flags = work.run("pkg-config", "--cflags", "ttrace", env=self.env).stdout.strip()
        work.run("autoreconf", "--install")
        # The project's own flags would hide a recipe that does not work.
        own = ["TTRACE_CFLAGS=-O2", "TTRACE_LIBS=-O2"]
        work.run("./configure", f"CC={gcc.c} {flags}", "CFLAGS=-O2 -flto", *own, env={"TTRACE_MODE": "off"})
        work.write("app.filter", "category geometry file:shapes.c\n")
        work.write("shapes.c", SLOW_SHAPES)
        work.run("make")
        _, traces = work.trace("./app")
        self.assertGreater(support.column(support.report(traces, by="category"), "self_ns")["geometry"], 50_000_000)

    def test_a_static_program(self):
        work = self.copy_project()
        flags = work.run("pkg-config", "--static", "--cflags", "--libs", "ttrace", env=self.env).stdout.split()
        sources = ["main.c", "numbers.c", "shapes.c"]
        work.run(support.COMPILERS[0].c, "-static", *sources, *flags, "-fplugin-arg-ttrace-filter=app.filter")
        self.check_traces(work, "./a.out")
