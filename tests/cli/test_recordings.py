"""The recordings and snapshots of a real process, while it runs and after it has ended."""

import subprocess

import made_up
import support

SERVER = r"""
    #include <stdio.h>
    #include <ttrace.h>

    TTRACE static void warm_up(void) { for (volatile int count = 0; count < 1000000; count++); }
    TTRACE static void serve(void) {}
    TTRACE static int await_line(void) { puts("ready"); fflush(stdout); return getchar(); }

    int main(void)
    {
        warm_up();
        serve();
        ttrace_write("out/early.json");
        while (await_line() != EOF)
            serve();
    }
"""


class Recordings(made_up.TestCase):
    def setUp(self):
        super().setUp()
        program = self.work.build(support.COMPILERS[0], self.work.write("server.c", SERVER))
        self.out = self.work.folder / "out"
        self.out.mkdir()
        self.path = self.out / "server.json"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        server = subprocess.Popen([program], cwd=self.work.folder, env={"TTRACE_OUTPUT": self.path}, **pipes)
        self.server = self.enterContext(server)
        self.server.stdin.write(b"\n\n")
        for _ in range(3):
            self.server.stdout.readline()

    def calls(self, *traces, **keywords):
        return support.column(support.report(*traces, **keywords), "calls")

    def waited_ns(self):
        return support.column(support.report(self.path), "self_ns")["await_line"]

    def test_an_open_scope_grows_while_the_process_lives(self):
        self.assertEqual(self.calls(self.path), {"warm_up": 1, "serve": 3, "await_line": 3})
        self.assertLess(self.waited_ns(), self.waited_ns())
        self.server.kill()
        self.server.wait()
        self.assertEqual(self.waited_ns(), self.waited_ns())
        self.assertFalse(support.report(self.path)["complete"])

    def test_the_finished_trace_beats_the_recording_and_the_snapshot(self):
        (self.out / "kept.recording").write_bytes((self.out / "server.json.recording").read_bytes())
        self.server.communicate(b"\n")
        self.assertEqual(self.calls(self.out), {"warm_up": 1, "serve": 4, "await_line": 4})
        self.assertTrue(support.report(self.out)["complete"])

    def test_since_leaves_no_trace_of_the_warm_up(self):
        since = ["--since", self.out / "early.json"]
        self.assertEqual(self.calls(self.path, options=since), {"serve": 2, "await_line": 3})
        self.server.communicate()
        self.assertEqual(self.calls(self.path, options=since), {"serve": 2, "await_line": 3})
