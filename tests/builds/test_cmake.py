"""ttrace_instrument(), as a project outside the checkout gets it."""

import shutil

import support
from user_project import ProjectTest


class FindPackage(ProjectTest):
    def configure(self, compiler, generator, *options):
        work = self.copy_project()
        paths = [f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCMAKE_C_COMPILER={compiler.c}"]
        work.run("cmake", "-B", "build", "-G", generator, "-DCMAKE_C_FLAGS=-Werror", *paths, *options)
        return work

    def setUp(self):
        super().setUp()
        self.prefix = self.install("moved, with spaces")

    def test_a_new_filter_rebuilds_what_it_affects_even_under_ccache(self):
        for compiler in support.representatives():
            for generator in ("Unix Makefiles", "Ninja"):
                with self.subTest(compiler=str(compiler), generator=generator):
                    work = self.configure(compiler, generator, "-DCMAKE_C_COMPILER_LAUNCHER=ccache")
                    logs = []

                    def build(work=work, logs=logs):
                        logs.append(work.run("cmake", "--build", "build", env={"CCACHE_DIR": work.folder / "cache"}))

                    self.check_follows_the_filter(work, build, "build/app")
                    build()
                    self.assertEqual([log.stdout.count("Building C object") for log in logs], [3, 2, 0])

    def test_link_time_optimisation(self):
        for compiler in support.representatives():
            with self.subTest(compiler=str(compiler)):
                options = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"]
                work = self.configure(compiler, "Ninja", *options)
                work.run("cmake", "--build", "build")
                self.check_traces(work, "build/app")

    def test_a_filter_without_its_keyword_is_refused(self):
        self.work.write(
            "CMakeLists.txt",
            """
            cmake_minimum_required(VERSION 3.16)
            project(app NONE)
            find_package(ttrace REQUIRED)
            add_library(app INTERFACE)
            ttrace_instrument(app app.filter)
            """,
        )
        result = self.work.run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", status=1)
        self.assertIn("ttrace_instrument(TARGET [FILTER FILE])", result.stderr)


class FetchContent(ProjectTest):
    def test_builds_one_back_end_and_no_test_whatever_the_hosts_flags(self):
        repository = self.work.folder / "ttrace"
        shutil.copytree(support.SOURCE, repository, ignore=shutil.ignore_patterns(".git", "build", "build[-_]*"))
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        for words in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
            self.work.run("git", "-C", repository, *words)

        # GCC's back end is the quicker to build.
        compiler = max(support.representatives(), key=lambda compiler: compiler.family == "gcc")
        work = self.copy_project()
        options = [f"-DTTRACE_URL=file://{repository}", f"-DCMAKE_C_COMPILER={compiler.c}"]
        options += ["-DCMAKE_C_FLAGS=-fsanitize=address -Wpedantic -Werror", "-DTTRACE_BUILD_COMMAND=OFF"]
        work.run("cmake", "-B", "build", "-G", "Ninja", *options)
        self.check_follows_the_filter(work, lambda: work.run("cmake", "--build", "build"), "build/app")

        tree = work.folder / "build/_deps/ttrace-build/tree"
        self.assertEqual([path.name for path in (tree / "lib/ttrace").iterdir()], [f"{compiler}.so"])
        self.assertFalse((tree / "tests").exists())
