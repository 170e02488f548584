"""Runs subject.c, the process that the tests watch."""

import subprocess

import support
from cli import made_up

PROGRAM = support.PREFIX / "tests/top_subject"


class Subject(subprocess.Popen):
    def __init__(self, output, settings):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        super().__init__([PROGRAM], env={"TTRACE_OUTPUT": str(output), **settings}, text=True, bufsize=1, **pipes)

    def order(self, *lines):
        """Returns, once it has carried out the last of them, the id of the process that did."""
        print(*lines, sep="\n", file=self.stdin)
        return int(self.stdout.readline())

    def finish(self):
        self.stdin.close()
        return self.wait(support.TIMEOUT_S)


class TestCase(made_up.TestCase):
    def start(self, category, output="trace.json", **settings):
        """A process that waits in that category, in the scope CATEGORY_step."""
        subject = self.enterContext(Subject(self.work.folder / output, settings))
        subject.order(category)
        return subject
