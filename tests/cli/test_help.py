"""--help, and the man page and completions, which must keep up with it."""

import re

import made_up
import support

COMPLETION = support.SOURCE / "cli/completion"


class Help(made_up.TestCase):
    def options(self):
        """Each command's options, as its --help lists them."""
        commands = re.findall(r"^  ([a-z]+)  ", self.ttrace("--help").stdout, re.M)
        self.assertIn("report", commands)
        listed = {name: re.findall(r"^  (?:(-\w), |    )(--[\w-]+)", self.ttrace(name, "--help").stdout, re.M) for name in commands}
        return {name: {word for pair in pairs for word in pair if word} for name, pairs in listed.items()}

    def bash_offers(self, *words):
        script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ttrace; printf "%s\\n" "${COMPREPLY[@]}"'
        return set(self.work.run("bash", "-c", script, COMPLETION / "ttrace.bash", "ttrace", *words).stdout.split())

    def test_help_fits_a_terminal(self):
        for words in [[], *([name] for name in self.options())]:
            self.assertLessEqual(max(map(len, self.ttrace(*words, "--help").stdout.splitlines())), 80, words)

    def test_version(self):
        self.assertRegex(self.ttrace("--version").stdout, r"^ttrace \d+\.\d+\.\d+\n$")

    def test_bad_usage(self):
        self.assert_refused([], "Usage:")
        self.assert_refused(["reprot"], "unknown command 'reprot'")
        self.assert_refused(["report"], "needs a TRACE")
        self.assert_refused(["report", "--colour", "x"], "unknown option '--colour'", "ttrace report --help")
        self.assert_refused(["report", "x", "--by"], "'--by' needs a value")
        self.assert_refused(["callers", "--by", "file", "f", "x"], "--by takes category, function, wait or interval, not 'file'")
        self.assert_refused(["diff", "x"], "BASE and NEW")

    def test_bash_completion(self):
        options = self.options()
        self.assertEqual(self.bash_offers(""), set(options))
        for name, words in options.items():
            self.assertEqual(self.bash_offers(name, "-"), words, name)
        self.assertEqual(self.bash_offers("report", "--by", "f"), {"file", "function"})
        self.assertEqual(self.bash_offers("callers", "--by", "=", "f"), {"function"})

    def test_zsh_completion(self):
        # With _arguments replaced by a printer, the script shows what it would offer.
        script = '_arguments() { print -l -- "$@" }; words=("$2" ""); CURRENT=2; service=ttrace; . "$1"; _ttrace_command'
        for name, words in self.options().items():
            specifications = support.run("zsh", "-fc", script, "zsh", COMPLETION / "_ttrace", name).stdout
            self.assertEqual(set(re.findall(r"(--?[a-z][\w-]*)(?:=-?|\+)?\[", specifications)) - {"--version"}, words, name)

    def test_man_page(self):
        page = (support.SOURCE / "docs/man/ttrace.1.scd").read_text()
        for name, words in self.options().items():
            self.assertIn(f"## {name}\n", page)
            for word in words:
                self.assertIn(f"*{word}*", page)
        for variable in ("OUTPUT", "MODE", "GRANULARITY", "BUFFER", "SAMPLER", "SIGNAL"):
            self.assertIn(f"TTRACE\\_{variable}", page)
