"""The table as a terminal gets it."""

import fcntl
import os
import re
import struct
import subprocess
import termios
import unicodedata

import made_up
import support
from made_up import sampled, thread, timed

TEMPLATE = "std::__detail::_Map<std::basic_string<char, std::char_traits<char>>, std::vector<long>>::insert"


def columns(text):
    return sum(2 if unicodedata.east_asian_width(character) == "W" else 1 for character in text)


def shares(text):
    """In tenths of a percent; the last is that of the sum."""
    return [int(whole + tenth) for whole, tenth in re.findall(r"(\d+)\.(\d)%", text)]


class Table(made_up.TestCase):
    def on_terminal(self, *arguments, width=80, **env):
        reader, terminal = os.openpty()
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        env = {"TERM": "xterm", "LC_ALL": "C.UTF-8", **env}
        output = b""
        with subprocess.Popen([support.TTRACE, *arguments], stdout=terminal, env=env) as process:
            os.close(terminal)
            try:
                while chunk := os.read(reader, 65536):
                    output += chunk
            except OSError:  # how a terminal says that its last writer has gone
                os.close(reader)
        self.assertEqual(process.returncode, 0)
        return output.decode().replace("\r\n", "\n")

    def test_layout(self):
        tree = timed("parse", 750, sampled("alloc", 250, "memory"), calls=1200, category="parser")
        self.assertEqual(
            self.ttrace("report", self.trace(thread(tree, untraced_ms=3)), env={"LC_ALL": "C"}).stdout,
            "Self time of app: 1 thread\n\n"
            "category     self   share                            calls   total\n"
            "parser    ~750 ms   75.0%  ########################  1,200  1.00 s\n"
            "memory    ~250 ms   25.0%  ########\n"
            "traced     1.00 s  100.0%\n"
            "untraced  3.00 ms\n\n"
            "~ estimated from samples\n",
        )

    def test_fits_and_aligns_at_every_width(self):
        names = [TEMPLATE, "解析器::読み込み" * 6, "f"]
        path = self.trace(*(timed(name, 5, calls=10**7, category="c", file="deep/" * 20 + "a.c") for name in names))
        for width in (30, 47, 60, 80, 121, 300):
            with self.subTest(width):
                lines = self.on_terminal("report", "--by", "function", path, width=width, NO_COLOR="1").splitlines()
                self.assertLessEqual(max(map(columns, lines)), width)
                self.assertEqual(len({columns(line.partition("%")[0]) for line in lines if "%" in line}), 1)
                self.assertTrue(any("insert" in line for line in lines) or width == 30)

    def test_a_pipe_gets_whole_names_and_all_rows(self):
        path = self.trace(timed(TEMPLATE, 1), *(timed(f"f{index}", 1) for index in range(70)))
        text = self.ttrace("report", path).stdout
        self.assertIn(TEMPLATE, text)
        self.assertEqual(len(shares(text)), 72)

    def test_shares_add_up(self):
        for count in (3, 7, 70):
            path = self.trace(*(timed(f"f{index}", 1) for index in range(count)))
            for text in (self.ttrace("report", path).stdout, self.on_terminal("report", path)):
                self.assertEqual((sum(shares(text)[:-1]), shares(text)[-1]), (1000, 1000))
        self.assertIn("(30 more)", text)

    def test_colour_only_on_a_terminal_that_wants_it(self):
        path = self.trace(timed("f", 1))
        coloured = self.on_terminal("report", path)
        self.assertIn("\x1b[", coloured)
        self.assertEqual(re.sub("\x1b\\[[0-9;]*m", "", coloured), self.on_terminal("report", path, NO_COLOR="1"))
        self.assertNotIn("\x1b", self.on_terminal("report", path, TERM="dumb"))
        self.assertNotIn("\x1b", self.ttrace("report", path).stdout)

    def test_names_are_utf8_in_any_locale(self):
        self.work.run("localedef", "-f", "ISO-8859-1", "-i", "C", "./latin")
        path = self.trace(timed("größe 解析", 1))
        env = {"LOCPATH": self.work.folder, "LC_ALL": "latin"}
        self.assertIn("\ngröße 解析,", self.ttrace("report", "--format", "csv", path, env=env).stdout)
        self.assertRegex(self.ttrace("report", path, env=env).stdout, "größe 解析 .*###")
