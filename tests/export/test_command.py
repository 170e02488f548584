"""What holds for every format: usage, warnings, and outputs that cannot be written."""

import resource

import traces

FORMATS = ["html", "pprof", "folded"]


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


class Command(traces.TestCase):
    def setUp(self):
        super().setUp()
        self.input = self.trace(*traces.COMPILER)

    def test_bad_usage_names_what_is_missing(self):
        self.assert_refused(["export", "-o", "out", self.input], "--to html, pprof or folded")
        self.assert_refused(["export", "--to", "svg", "-o", "out", self.input], "'svg'")
        self.assert_refused(["export", "--to", "html", self.input], "-o FILE")
        self.assert_refused(["export", "--to", "html", "-o", "out"], "TRACE")

    def test_a_dash_is_standard_output(self):
        written = self.export("folded", self.input).read_text()
        self.assertEqual(self.ttrace("export", "--to", "folded", "-o", "-", self.input).stdout, written)

    def test_an_incomplete_trace_and_its_losses_are_named(self):
        self.export("folded", self.trace(*traces.COMPILER, complete=False, lost={"scopes": 4}))
        self.assertRegex(self.result.stderr, r"incomplete: app \(100\)(.|\n)*Lost calls \(4\)")

    def test_an_output_that_cannot_be_written(self):
        for to in FORMATS:
            for output in ("missing/out", "/dev/full", "."):
                with self.subTest(to=to, output=output):
                    self.assert_refused(["export", "--to", to, "-o", output, self.input], output)

    def test_a_failure_leaves_the_earlier_file_whole(self):
        earlier = self.work.write("out", "earlier")
        cut = self.work.write("cut.json", self.input.read_bytes()[:200])
        before = sorted(self.work.folder.iterdir())
        for to in FORMATS:
            with self.subTest(to=to):
                command = ["export", "--to", to, "-o", earlier]
                self.ttrace(*command, self.input, status=2, preexec_fn=limit_file_size)
                self.assert_refused([*command, self.input, cut], "cut.json")
                self.assert_refused([*command, "--under", "prase", self.input], "parse")
                self.assertEqual(earlier.read_text(), "earlier")
                self.assertEqual(sorted(self.work.folder.iterdir()), before)

    def test_it_replaces_no_trace(self):
        other = self.trace(path="other.json")
        before = self.input.read_bytes()
        for arguments in ([self.input], ["."], [other], ["--since", self.input, other]):
            self.assert_refused(["export", "--to", "html", "-o", self.input.name, *arguments], "this is a trace")
        self.assertEqual(self.input.read_bytes(), before)
        self.ttrace("merge", "-o", "all.json", self.input, other)
        self.assert_refused(["export", "--to", "html", "-o", "all.json", other], "this is a trace")

    def test_it_replaces_an_earlier_export(self):
        for to in FORMATS * 2:
            self.export(to, self.input)
