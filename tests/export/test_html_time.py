"""The HTML report's CPU time and waiting, its windows and its latency, against the command's own figures."""

import page
import traces
from cli.made_up import latency, sampled, slow_call, stretch, thread, timed
from page import driver, each, find, frame_widths, function_names, go, labelled, lines, percent_wide, press, texts, type_in
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys


def working(name, category, *spans_ms, margin_ms=1):
    ms = sum(end - start for start, end in spans_ms)
    stretches = [stretch(*span) for span in spans_ms]
    return sampled(name, ms, category, cpu_ms=ms, stretches=stretches, margin_ms=(margin_ms, margin_ms, 0))


def waiting(name, category, wait, *spans_ms):
    ms = sum(end - start for start, end in spans_ms)
    stretches = [stretch(*span, wait=wait) for span in spans_ms]
    return sampled(name, ms, category, cpu_ms=0, waits={wait: ms}, stretches=stretches, margin_ms=(1, 0, 1))


# One second. The main thread parses, waits, sorts and parses again, and the other one waits but for a write.
MAIN = [
    working("parse", "parser", (0, 200), (800, 1000)),
    waiting("poll", "network", "epoll_wait", (200, 500)),
    working("sort", "commands", (500, 800)),
]
WRITER = [
    waiting("next_job", "disk", "futex", (0, 600)),
    working("encode", "disk", (600, 700)),
    waiting("flush", "disk", "fdatasync", (700, 1000)),
]
SERVER = [
    thread(timed("serve", 0, *MAIN, cpu_ms=0, margin_ms=0, category="network"), life_ms=(0, 1000)),
    thread(*WRITER, name="writer", tid=101, life_ms=(0, 1000)),
]
CALLS_NS = [20_000] * 90 + [300_000] * 9 + [50_000_000, 280_000_000]
SLOWEST = [slow_call(510, 280, "SORT <all>", {"commands": 210, "parser": 70}), slow_call(100, 50, "", {"parser": 50})]
LATENCIES = [latency("serve", CALLS_NS, SLOWEST), latency("tick", [1000, 2000])]


def drag(start_percent, end_percent):
    plot = find("#plot")
    start, end = (round(plot.size["width"] * (percent - 50) / 100) for percent in (start_percent, end_percent))
    actions = ActionChains(driver, duration=0).move_to_element_with_offset(plot, start, 0).click_and_hold()
    actions.move_to_element_with_offset(plot, end, 0).release().perform()


def charted(chart, *percents):
    """The part that is drawn at the foot of a chart, at each of those places along it."""
    script = """const [chart, percents] = arguments;
        return percents.map(x => [...chart.children].reverse().find(path => path.isPointInFill(new DOMPoint(x, 99))))
                       .map(path => path?.dataset.part);"""
    return driver.execute_script(script, chart, percents)


def spelt(times_ns):
    return driver.execute_script("return arguments[0].map(ns => formatTime(ns))", times_ns)


class Server(page.TestCase):
    def setUp(self):
        super().setUp()
        self.open(self.trace(*SERVER, latencies=LATENCIES))

    def assert_as_printed(self, *options):
        for shown, by in (("#parts", "category"), ("#members", "function")):
            printed = self.printed("report", "--by", by, *options, "trace.json")
            self.assertEqual(lines(f"{shown} .entry"), printed)

    def test_it_leads_with_cpu_time_and_shows_the_waiting_apart(self):
        self.assertEqual(lines("#totals div"), [["Traced", "2.00 s"], ["CPU", "800 ms"], ["Waiting", "1.20 s"]])
        self.assertEqual(texts("#times [aria-pressed=true]"), ["CPU time"])
        self.assertEqual(lines("#whole .segment"), [["parser", "~50.0%"], ["commands", "~37.5%"], ["disk", "~12.5%"]])
        self.assertEqual(lines("#wait-kinds .entry"), self.printed("report", "--by", "wait", "trace.json"))
        waiters = [["writer (101)", "futex"], ["main (100)", "epoll_wait"], ["writer (101)", "fdatasync"]]
        self.assertEqual([line[:2] for line in lines("#waiting-threads .entry")], waiters)
        find("#whole [data-part=disk]").click()
        self.assertEqual(lines("#wait-kinds .entry"), [["futex", "~600 ms", "66.7%"], ["fdatasync", "~300 ms", "33.3%"]])

    def test_each_kind_of_time_has_the_commands_figures(self):
        for title, time in (("Wall time", "wall"), ("Waiting", "wait"), ("CPU time", "cpu")):
            labelled("#times button", title).click()
            self.assert_as_printed("--time", time)
        self.assertEqual(lines("#functions-body tr")[0][:4], ["parse", "parser", "~400 ms", "± 1.00 ms"])

    def test_the_charts_show_when(self):
        whole, main, writer = each("#charts svg", "e")
        self.assertEqual(charted(whole, 10, 35, 65, 90), ["parser", None, "commands", "parser"])
        self.assertEqual(charted(main, 10, 35, 65), ["parser", None, "commands"])
        self.assertEqual(charted(writer, 10, 65, 90), [None, "disk", None])

    def test_dragging_chooses_a_window_for_everything_below(self):
        drag(75.2, 40.2)
        options = find("#window-options").text.split()
        self.assertEqual(options, ["--from", "0.4s", "--until", "0.755s"])
        self.assert_as_printed(*options)
        self.assertEqual(lines("#wait-kinds .entry"), self.printed("report", "--by", "wait", *options, "trace.json"))
        self.assertEqual(texts("#lanes .number"), ["255 ms", "100 ms"])
        self.assertIn(("~sort", 72), frame_widths())
        self.assertNotIn("parse", function_names())

        driver.refresh()
        self.assert_as_printed(*options)
        go(-1)
        self.assert_as_printed()

    def test_a_finger_chooses_a_window(self):
        self.use_screen(360, 740, phone=True)
        left, top, width = each("#plot", "(box => [box.x, box.y, box.width])(e.getBoundingClientRect())")[0]
        for kind, along in (("touchStart", [0.502]), ("touchMove", [0.7]), ("touchMove", [0.797]), ("touchEnd", [])):
            page.touch(kind, *((left + width * part, top + 50) for part in along))
        page.wait_until(lambda: find("#window-options").text)
        self.assertEqual(find("#window-options").text, "--from 0.5s --until 0.8s")
        self.assertEqual(each("html", "e.scrollWidth"), [360])

    def test_the_keys_choose_a_window(self):
        type_in("#plot", Keys.RIGHT, Keys.RIGHT, Keys.SHIFT, Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(find("#window-options").text, "--from 0.005s --until 0.02s")
        press(Keys.ESCAPE)
        self.assert_as_printed()

    def test_latency_has_the_commands_rows(self):
        keys = ("min_ns", "p50_ns", "p90_ns", "p99_ns", "max_ns")
        rows = self.json("latency", "trace.json")["rows"]
        expected = [[row["name"], str(row["calls"]), *spelt([row[k] for k in keys])] for row in rows]
        self.assertCountEqual(lines("#latency-body tr"), expected)
        self.assertEqual([int(calls) for calls in texts(".bucket > :last-child") if calls != "0"], [90, 9, 1, 1])
        labelled("#latency-body button", "tick").click()
        driver.refresh()
        self.assertEqual((texts("#latency-name"), texts(".slow-call")), (["tick"], []))

    def test_a_slow_call_is_explained_and_leads_to_its_window(self):
        self.assertEqual(texts(".slow-call > b"), ["280 ms", "50.0 ms"])
        self.assertRegex(texts(".slow-call p")[0], "^at 510 ms on main.*SORT <all>commands\\s75.0% · parser\\s25.0%")
        find(".slow-call .link").click()
        self.assertEqual(find("#window-options").text, "--from 0.51s --until 0.79s")
        self.assertEqual(texts(".slow-call.outside > b"), ["50.0 ms"])


class OtherTraces(page.TestCase):
    def test_with_little_waiting_it_leads_with_wall_time_unless_told(self):
        self.open(self.trace(timed("main", 100, cpu_ms=76)))
        self.assertEqual(lines("#parts .entry"), [["main", "100 ms", "100.0%"]])
        self.assertEqual(texts("#wait-kinds .name"), ["(other)"])
        self.assertRegex(find("#wait-meanings").text, r"^\(other\) is")
        self.open("--time", "wait", "trace.json")
        self.assertEqual(texts("#times [aria-pressed=true]"), ["Waiting"])
        self.assertRegex(lines("#parts .entry")[0][1], "24.0 ms")

    def test_the_notes_on_margins_and_unsampled_time_are_the_commands(self):
        unsure = working("parse", "parser", (0, 30), margin_ms=12)
        self.open(self.trace(timed("main", 10, unsure, cpu_ms=10, unsampled_ms=10, margin_ms=0), blind_spots=2))
        printed = self.ttrace("report", "trace.json")
        self.assertEqual(len(texts("#notes li")), 2)
        for note in texts("#notes li"):
            self.assertIn(note, " ".join((printed.stdout + printed.stderr).split()))

    def test_margins_are_the_commands(self):
        """The rows that hold most of a thread are as sure as the rest of it."""
        most = [working("parse", "parser", (0, 900), margin_ms=60), working("lex", "parser", (900, 975), margin_ms=17)]
        self.open(self.trace(*most, working("emit", "codegen", (975, 1000), margin_ms=10)))
        for by, shown in (("category", "#parts"), ("function", "#members")):
            margins = [row["margin_ns"] for row in self.json("report", "--by", by, "trace.json")["rows"]]
            self.assertLess(margins[0], 40e6)
            self.assertEqual(each(f"{shown} .number[title]", "e.title.split('± ')[1]"), spelt(margins))

    def test_a_window_with_few_samples_says_so(self):
        parts = [
            sampled(name, ms, name, cpu_ms=ms, stretches=[stretch(0, 1000, self_ms=ms)], margin_ms=30)
            for name, ms in (("parser", 600), ("codegen", 400))
        ]
        self.open(self.trace(*parts), address="#from=5ms&until=20ms")
        self.assertRegex(find("#doubts").text, "few samples: parser has ~9.00 ms ±")
        self.open("trace.json", address="#from=5ms&until=900ms")
        self.assertNotIn("few samples", find("#doubts").text)

    def test_three_samples_are_not_shown_as_a_breakdown(self):
        self.open(self.trace(working("a", "one", (0, 2), margin_ms=2.5), working("b", "two", (2, 3), margin_ms=2)))
        self.assertRegex(find("#notes").text, "Too few samples")
        self.assertNotIn("%", find("#breakdown").text + find("#functions").text)

    def test_a_window_that_is_too_narrow_for_what_was_kept_says_so(self):
        old = [stretch(0, 800, self_ms=400)]
        parts = [sampled(name, 400, name, cpu_ms=400, stretches=old, margin_ms=1) for name in ("a", "b")]
        self.open(self.trace(*parts, working("c", "c", (800, 1000))), address="#from=100ms&until=500ms")
        self.assertRegex(find("#doubts").text, "too narrow .* 800 ms")
        self.open("trace.json", address="#from=800ms")
        self.assertNotIn("narrow", find("#doubts").text)

    def test_a_trace_that_does_not_say_when_gets_no_chart(self):
        self.open(self.trace(*traces.COMPILER))
        self.assertEqual(each("#over-time, #latency", "e.hidden"), [True, True])

    def test_very_many_small_figures_are_kept_roughly_and_it_says_so(self):
        """Each function works once in every 4 ms, in the first half of the run or in the second."""

        def function(number):
            starts = [number % 2 * 500 + 4 * step + number / 400 for step in range(125)]
            return working(f"f{number}", f"half {number % 2}", *((start, start + 0.002) for start in starts))

        self.open(self.trace(*map(function, range(1500)), duration_ms=1000), address="#from=495ms&until=505ms")
        self.assertLess(self.page.stat().st_size, 4_000_000)
        window = ("--from", "495ms", "--until", "505ms")
        self.assertEqual(lines("#parts .entry"), self.printed("report", *window, "trace.json"))
        self.assertRegex(find("#doubts").text, "rough.* --from 0.495s --until 0.505s")
        self.assertEqual(percent_wide(".frame")[1:3], [round(float(share[:-1])) for *_, share in lines("#parts .entry")])

    def test_a_window_of_the_command_is_the_whole_axis(self):
        self.open("--from", "500ms", "--until", "900ms", "--time", "cpu", self.trace(*SERVER))
        self.assertEqual(texts("#ticks span")[0], "500 ms")
        self.assertEqual(charted(find("#chart svg"), 10, 90), ["commands", "parser"])

    def test_samples_that_overlap_do_not_give_one_thread_two_cores(self):
        late = working("sort", "commands", (500, 510))
        self.open("--time", "cpu", self.trace(working("parse", "parser", (0, 490), (500, 1000)), late))
        self.assertEqual(texts("#chart-peak"), ["1.00 cores at the top"])

    def test_processes_that_start_apart_share_one_axis(self):
        late = self.trace(working("late", "second", (0, 500)), path="late.json", pid=200, start_ms=500, duration_ms=500)
        self.open(late, self.trace(working("early", "first", (0, 300)), duration_ms=300))
        self.assertEqual(charted(find("#chart svg"), 10, 40, 60), ["first", None, "second"])

    def test_whole_stacks_from_perf_give_a_real_flame_graph_and_real_callers(self):
        def frame(name, ms, *callees):
            return timed(name, ms, *callees, category="store", calls=None, cpu_ms=ms, margin_ms=ms / 20)

        get = frame("get", 0, frame("lookup", 10, frame("hash", 60)))
        self.open(self.trace(frame("main", 0, get, frame("set", 10, frame("hash", 20))), from_perf=True))
        self.assertEqual(lines("#totals div"), [["CPU time", "100 ms"]])
        self.assertEqual(each("#times, #waits", "e.hidden"), [True, True])
        widths = [("all", 100), ("main", 100), ("get", 70), ("set", 30), ("lookup", 70), ("hash", 20), ("hash", 60)]
        self.assertEqual(frame_widths(), widths)

        labelled("#functions-body button", "hash").click()
        callers = [["lookup", "~60.0 ms", "75.0%"], ["set", "~20.0 ms", "25.0%"]]
        self.assertEqual(lines("#paying-functions .entry"), callers)
        labelled("#functions-body button", "get").click()
        self.assertRegex(find("#function-facts").text, "total ~70.0 ms")
        self.assertEqual(lines("#total-callers .entry"), [["main", "~70.0 ms", "100.0%"]])
