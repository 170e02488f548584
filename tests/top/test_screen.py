"""top on a terminal, which is a tmux server of each test's own."""

import re
import shlex
import time

import subject
import support


class Screen(subject.TestCase):
    def setUp(self):
        super().setUp()
        self.process = self.start("first")
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", 100, "-y", 20, "env", "PS1=ready>", "sh")
        self.addCleanup(self.tmux, "kill-server")
        self.wait_for("ready>")

    def tmux(self, *arguments):
        return self.work.run("tmux", "-u", "-S", "socket", *arguments, env={"LC_ALL": "C.UTF-8"}).stdout

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def wait_for(self, pattern, without=r"(?!)"):
        deadline = time.monotonic() + support.TIMEOUT_S / 10
        while time.monotonic() < deadline:
            screen = self.tmux("capture-pane", "-p")
            if re.search(pattern, screen, re.MULTILINE) and not re.search(without, screen, re.MULTILINE):
                return screen
            time.sleep(0.05)
        self.fail(f"no {pattern!r} without {without!r} in\n{screen}")

    def top(self, settings=""):
        """The shell notes the terminal's modes around it, and outlives a Ctrl-C."""
        top = f"{settings} {shlex.quote(str(support.TTRACE))} top --interval 0.1 {self.process.pid}"
        self.work.write("run", f"trap : INT; stty -g >before; {top}; status=$?; stty -g >after; echo status $status")
        self.keys("sh run", "Enter")

    def assert_restored(self):
        self.wait_for(r"ready>sh run\n.*status \d", without="quit")
        self.assertEqual(*((self.work.folder / name).read_text() for name in ("before", "after")))
        self.assertEqual(self.tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}"), "0 1\n")

    def test_keys_switch_the_view_and_quit(self):
        self.top()
        self.wait_for(rf"top_subject \({self.process.pid}\).* the last (.|\n)*^first +\d.* 100.0% +█+")
        self.process.order("second")
        self.wait_for("^second ", without="first")
        task = rf"top_subject \({self.process.pid}\)"
        views = {
            "f": "function .*\nsecond_step ",
            "i": "file .*\n.*subject.c ",
            "t": f"thread .*\n{task} ",
            "p": f"process .*\n{task} ",
            "d": "detail .*\n",
            "a": ".*TTRACE_SAMPLER=on",
            "v": r"interval .*\n\(\d+ earlier\) .*\n[\d.]+\w+ to ",
            "Tab": "category .*\nsecond ",
        }
        for key, table in views.items():
            self.keys(key)
            self.wait_for(f"^{table}")
        self.keys("w")
        self.wait_for("the run so far(.|\n)*^first ")
        self.keys("q")
        self.assert_restored()
        self.wait_for("^status 0")

    def test_80_columns_have_every_key_and_whole_sentences(self):
        self.tmux("resize-window", "-x", 80, "-y", 24)
        self.process = self.start("idle", "idle.json", TTRACE_SAMPLER="on")
        self.top()
        screen = self.wait_for(r"^Waiting is \S+ \w+ more, [\d.]+% of the traced time: read ")
        self.assertRegex(screen, r"\nq quit .*\n.*a wait  v interval\n$")

    def test_an_interrupt_restores_the_terminal_and_spares_the_process(self):
        self.top()
        self.wait_for("^first ")
        self.keys("C-c")
        self.assert_restored()
        self.assertEqual(self.process.finish(), 0)

    def test_it_follows_a_resize(self):
        name = "a_long_name_" * 4
        self.process.order(name)
        self.top("LINES=20 COLUMNS=100")
        self.wait_for(f"^{name} ", without="first")
        self.tmux("resize-window", "-x", 40, "-y", 10)
        self.wait_for(r"\A(.*\n){3}a_long.*….* 100.0%\n(.*\n){5}q quit")
        self.tmux("resize-window", "-x", 2, "-y", 2)
        self.wait_for(r"\A.{1,2}$")
        self.tmux("resize-window", "-x", 120, "-y", 30)
        self.wait_for(rf"\A(.*\n){{3}}{name} .*\n(.*\n){{25}}q quit")

    def test_it_says_when_the_process_has_ended(self):
        self.top()
        self.wait_for("the last ")
        self.process.finish()
        self.wait_for("The process has ended")
        self.keys("f")
        self.wait_for("has ended(.|\n)*^first_step ")
        self.keys("q")
        self.assert_restored()

    def test_names_stay_text(self):
        self.process.order("\x1b[2J%s größe")
        self.top()
        self.wait_for(r"^\\x1b\[2J%s größe ")

    def test_a_terminal_that_cannot_draw_gets_tables(self):
        self.top("TERM=dumb")
        self.wait_for("^untraced(.|\n)*^untraced")
