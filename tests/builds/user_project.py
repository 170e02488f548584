"""What the tests of build systems share: an installed ttrace and a copy of project/."""

import shutil
import time
from pathlib import Path

import support
from plugin.matrix import traced_calls

BARE_NAME_BUILD = ["-fplugin=ttrace.so", "-fplugin-arg-ttrace-filter=app.filter", "main.c", "numbers.c", "shapes.c"]


class ProjectTest(support.TestCase):
    def install(self, name="moved"):
        """Installs the build under test, and then moves the tree."""
        self.work.run("cmake", "--install", support.PREFIX, "--prefix", self.work.folder / "installed")
        return (self.work.folder / "installed").rename(self.work.folder / name)

    def debian_package(self):
        self.work.run("cpack", "-G", "DEB", "--config", support.PREFIX / "CPackConfig.cmake")
        (package,) = self.work.folder.glob("*.deb")
        return package

    def copy_project(self):
        work = self.new_workspace()
        shutil.copytree(Path(__file__).resolve().parent / "project", work.folder, dirs_exist_ok=True)
        return work

    def check_traces(self, work, program):
        self.assertEqual(traced_calls(work, program), {"main": 1, "area": 1, "twice": 2})

    def check_follows_the_filter(self, work, build, program):
        """`build` brings `program` up to date."""
        build()
        self.check_traces(work, program)
        time.sleep(0.02)  # File times advance in ticks.
        work.write("app.filter", "include perimeter\n")
        build()
        self.assertEqual(traced_calls(work, program), {"perimeter": 1, "twice": 2})
