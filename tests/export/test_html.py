"""The HTML report in Chromium, with clicks and keys."""

import re

import page
import traces
from cli.made_up import detail, sampled, thread, timed
from page import driver, each, find, frame_widths, function_names, labelled, lines, percent_wide, press, texts
from selenium.webdriver.common.keys import Keys


class Compiler(page.TestCase):
    def setUp(self):
        super().setUp()
        self.open(self.trace(*traces.COMPILER))

    def test_it_opens_on_the_breakdown(self):
        self.assertNotRegex(self.page.read_text(), r"<link|src=|https?:(?!//www.w3.org/2000/svg)")
        self.assertEqual(texts("#totals dd"), ["1.00 s", "100 ms"])
        self.assertEqual(texts("#notes .note"), [])
        whole = [["parser", "~45.0%"], ["memory", "~30.0%"], ["codegen", "~20.0%"], ["driver", "5.0%"]]
        self.assertEqual(lines("#whole .segment"), whole)
        self.assertEqual(percent_wide("#whole .segment"), [45, 30, 20, 5])
        self.assertEqual(texts("#lanes .lane > span"), ["main (100)", "880 ms", "worker (101)", "120 ms"])
        self.assertEqual(percent_wide("#lanes .lane .segment"), [51, 34, 9, 6, 14])

    def test_choosing_a_category_shows_its_functions_and_who_pays(self):
        find("#whole [data-part=memory]").click()
        self.assertEqual(lines("#members .entry"), [["arena_get", "~300 ms", "100.0%"]])
        self.assertEqual(lines("#payers .entry"), [["parser", "~200 ms", "66.7%"], ["codegen", "~100 ms", "33.3%"]])
        self.assertEqual(set(texts(".frame:not(.faded)")), {"~[memory]", "~arena_get"})

        find("#lanes .lane [data-part=codegen]").click()
        self.assertEqual(texts("#lanes .lane > span"), ["worker (101)", "120 ms of 120 ms", "main (100)", "80.0 ms of 880 ms"])
        self.assertEqual(lines("#payers .entry"), [["(none)", "120 ms", "60.0%"], ["driver", "~80.0 ms", "40.0%"]])
        find("#parts [data-part=codegen]").click()
        self.assertEqual(texts(".faded"), [])

    def test_choosing_a_function_shows_who_pays_as_the_command_does(self):
        labelled("#functions-body button", "arena_get").click()
        self.assertEqual(texts("#function-facts"), ["self ~300 ms (30.0%) · in memory · app.c:1"])
        for by, shown in (("category", "#paying-categories"), ("function", "#paying-functions")):
            printed = self.printed("callers", "--by", by, "arena_get", "trace.json")
            self.assertEqual(lines(f"{shown} .entry"), printed[:2])

        find("#paying-functions [data-function=emit]").click()
        self.assertEqual(lines("#total-callers .entry"), [["main", "180 ms", "60.0%"], ["(none)", "120 ms", "40.0%"]])
        callees = [["(itself)", "~200 ms", "66.7%"], ["arena_get", "~100 ms", "33.3%"]]
        self.assertEqual(lines("#total-callees .entry"), callees)

    def test_the_flame_graph_is_coloured_by_category_and_zooms(self):
        colour = "getComputedStyle(e).backgroundColor"
        parts = dict(zip(each("#whole .segment", "e.dataset.part"), each("#whole .segment", colour)))
        frames = dict(zip(texts(".frame"), each(".frame", colour)))
        self.assertEqual(len(set(parts.values())), 4)
        self.assertEqual([frames["lex"], frames["~arena_get"]], [parts["parser"], parts["memory"]])

        before = frame_widths()
        self.assertLessEqual({("all", 100), ("main", 88), ("parse", 65), ("lex", 20)}, set(before))
        labelled(".frame", "parse").click()
        below = [("lex", 31), ("~[memory]", 31), ("~arena_get", 31)]
        self.assertEqual(frame_widths(), [("all", 100), ("main", 100), ("parse", 100), *below])
        find("#flame-reset").click()
        self.assertEqual(frame_widths(), before)

    def test_search_counts_nested_matches_once(self):
        find("#flame-search").send_keys("A")
        self.assertCountEqual(texts(".frame.match"), ["main", "parse", "~arena_get", "~arena_get"])
        self.assertEqual(find("#flame-matches").text, "4 matches, 88.0%")
        press("rena", Keys.ENTER, Keys.ENTER)
        self.assertEqual(texts(".frame"), ["all", "main", "emit", "~[memory]", "~arena_get"])

    def test_the_table_sorts_and_filters(self):
        self.assertEqual(function_names(), ["arena_get", "parse", "emit", "lex", "main"])
        self.assertEqual(lines("#functions-body tr")[2], ["emit", "codegen", "~200 ms", "20.0%", "300 ms", "6", "emit.c:7"])
        labelled("#functions th button", "Calls").click()
        self.assertEqual(function_names(), ["lex", "emit", "parse", "main", "arena_get"])
        labelled("#functions th button", "Calls").click()
        self.assertEqual(function_names(), ["parse", "main", "emit", "lex", "arena_get"])
        labelled("#functions th button", "Function").click()
        self.assertEqual(each("th[aria-sort]", "[e.textContent, e.ariaSort]"), [["Function", "ascending"]])
        find("#functions-filter").send_keys("PARSER")
        self.assertEqual(function_names(), ["lex", "parse"])

    def test_the_keyboard_alone_will_do(self):
        press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
        self.assertEqual(find("#payers-title").text, "Who pays for memory")
        press(Keys.ESCAPE)
        self.assertEqual(texts("[data-part][aria-pressed=true]"), [])

        press(*[Keys.TAB] * 13, Keys.DOWN, Keys.DOWN, Keys.RIGHT)
        facts = "emit 180 ms (18.0%) · self ~80.0 ms · 2 calls · in codegen · emit.c:7"
        self.assertEqual(find("#flame-status").text, facts)
        press(Keys.ENTER)
        self.assertIn(("emit", 100), frame_widths())
        press(Keys.LEFT)
        self.assertIn(("parse", 100), frame_widths())
        press(Keys.ESCAPE)
        self.assertIn(("parse", 65), frame_widths())

    def test_the_theme_follows_the_system_and_the_button(self):
        def is_dark():
            (colour,) = each("body", "getComputedStyle(e).backgroundColor")
            return all(int(channel) < 64 for channel in re.findall(r"\d+", colour))

        self.addCleanup(driver.execute_cdp_cmd, "Emulation.setEmulatedMedia", {"features": []})
        for scheme in ("light", "dark"):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            driver.refresh()
            self.assertEqual(is_dark(), scheme == "dark")
        find("#theme").click()
        self.assertFalse(is_dark())


class OtherTraces(page.TestCase):
    def test_what_makes_the_figures_doubtful_is_said(self):
        self.open(self.trace(*traces.COMPILER, complete=False, lost={"scopes": 4}, cost_ns=100_000))
        self.assertRegex("\n".join(texts("#notes .note")), r"incomplete.*\nLost calls \(4\).*\nTracing overhead.* lex ")

    def test_narrowing_is_applied_and_named(self):
        self.open("--under", "parse", "--ignore", "lex", self.trace(*traces.COMPILER))
        self.assertIn("under parse · ignoring lex", find("#subtitle").text)
        self.assertEqual(texts("#totals dd"), ["450 ms", "550 ms", "100 ms"])
        self.assertEqual(texts(".frame"), ["all", "parse", "~[memory]", "~arena_get"])

    def test_names_stay_text(self):
        self.open(self.trace(*traces.AWKWARD, name=traces.AWKWARD_NAMES[0]))
        self.assertEqual(texts("h1"), traces.AWKWARD_NAMES[:1])
        for selector in ("#parts .name", "#members .name", "#functions-body td:first-child .name"):
            self.assertCountEqual(each(selector, "e.title"), traces.AWKWARD_NAMES)
        self.assertCountEqual(function_names(), traces.AWKWARD_NAMES)
        find("#parts .entry").click()
        each(".frame", "e")[1].click()
        find("#flame-payers").click()
        self.assertEqual(texts("#flame-status b, #function-name"), traces.AWKWARD_NAMES[:1] * 2)
        self.assertEqual(texts("img"), [])

    def test_several_processes_get_a_bar_each(self):
        self.open(self.trace(*traces.COMPILER), self.trace(timed("main", 5), path="other.json", host="other"))
        self.assertEqual(lines("#lanes .lane-label"), [["app (100)", "on host"], ["app (100)", "on other"]])
        self.assertEqual(texts("#lanes .number"), ["1.00 s", "5.00 ms"])
        labelled("#lane-kinds button", "Threads").click()
        self.assertEqual(texts("#lanes .lane > .number"), ["880 ms", "120 ms", "5.00 ms"])
        self.assertEqual(lines("#lanes .lane-label")[1], ["worker (101)", "in app (100) on host"])

    def test_without_categories_it_goes_by_function(self):
        self.open(self.trace(timed("main", 1, timed("load", 2, timed("read", 3)), timed("read", 9))))
        self.assertEqual(texts("#parts .name"), ["read", "load", "main"])
        find("#parts .entry").click()
        self.assertEqual(lines("#payers .entry"), [["main", "9.00 ms", "75.0%"], ["load", "3.00 ms", "25.0%"]])

    def test_details_have_the_commands_rows(self):
        details = [detail("a.c", 30, sampled("hash", 10, "memory"), calls=3), detail("b.c", 20)]
        self.open(self.trace(timed("compile", 40, *details, category="driver")))
        rows = [["a.c", "compile", "~40.0 ms", "40.0%", "3"], ["b.c", "compile", "20.0 ms", "20.0%", "1"]]
        self.assertEqual(lines("#details-body tr"), rows)
        self.assertEqual(texts(".frame"), ["all", "compile", "~[memory]", "~hash"])

    def test_the_openmp_library_has_a_frame_and_counts_as_its_callers(self):
        self.open(self.trace(traces.OPENMP), address="#function=relax&file=app.c")
        self.assertEqual(texts(".frame"), ["all", "relax", "row", "[(openmp)]"])
        self.assertRegex(find("#function-facts").text, "^self 40.0 ms")
        self.assertEqual(lines("#total-callees .entry"), [["row", "60.0 ms", "60.0%"], ["(itself)", "40.0 ms", "40.0%"]])

    def test_no_traced_time(self):
        self.open(self.trace())
        self.assertRegex(find("#notes").text, "^No traced code ran[^\n]*$")

    def test_a_very_deep_tree_is_drawn_where_it_is_in_view(self):
        self.open(self.trace(*traces.deep(20_000)))
        self.assertLess(len(texts(".frame")), 50)
        driver.execute_async_script("flame.onscroll = () => arguments[0](); flame.scrollTop = flame.scrollHeight / 4")
        each(".frame", "e")[10].click()
        self.assertIn(" 15.0 s ", find("#flame-status").text)

    def test_50000_paths_on_2000_threads_make_a_small_document(self):
        steps = [timed(f"step_{number}", 1, category="work") for number in range(24)]
        self.open(self.trace(*(thread(timed(f"job_{tid}", 1, *steps), tid=tid) for tid in range(1, 2001))))
        self.assertLess(len(each("*", "0")), 2000)
        self.assertEqual(texts(".frame"), ["all", "2,000 thin frames"])
        find("#lanes .more").click()
        self.assertEqual(len(texts("#lanes .lane")), 40)
        find("#flame-search").send_keys("job_1999", Keys.ENTER)
        self.assertEqual(len(texts(".frame")), 26)


class Namesakes(page.TestCase):
    def test_functions_of_one_name_in_two_files_stay_apart(self):
        self.open(self.trace(timed("init", 25, timed("init", 75, file="b.c"), file="a.c")))
        self.assertEqual(lines("#whole .segment"), [["init (b.c)", "75.0%"], ["init", "25.0%"]])
        find("#whole .segment").click()
        self.assertEqual(lines("#payers .entry"), [["init", "75.0 ms", "100.0%"]])
        self.assertEqual(percent_wide(".frame:not(.faded)"), [75])
