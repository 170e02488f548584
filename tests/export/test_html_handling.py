"""Handling the HTML report: the address, Back, the keys, long names and a phone's screen."""

import page
import traces
from cli.made_up import thread, timed
from page import driver, each, find, frame_widths, function_names, go, is_in_view, labelled, lines, press, texts, type_in
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

LONG_NAMES = [
    "wabt::(anonymous namespace)::BinaryReaderIR::ReadInstructionsOfFunctionBody",
    "wabt::(anonymous namespace)::BinaryReaderIR::ReadExportSection",
    "std::map<std::basic_string<char, std::char_traits<char>>, std::vector<int, std::allocator<int>>>::find",
    "a_function_of_c_whose_name_goes_on_and_on_and_on_and_has_no_namespace_to_leave_out_at_all",
    "geometry::planar::operator< with a very long tail that has to be cut somewhere in its middle",
]
LONG = [timed(name, 100 - number, category="wasm") for number, name in enumerate(LONG_NAMES)]


def effects():
    """What the choices have done to the page, and the text in its boxes."""
    return {
        "payers": texts("#payers-title"),
        "frames": frame_widths(),
        "matches": texts(".frame.match"),
        "rows": function_names(),
        "function": each("#function:not([hidden]) #function-name", "e.textContent"),
        "boxes": each("input", "e.value"),
    }


class Compiler(page.TestCase):
    def setUp(self):
        super().setUp()
        self.open(self.trace(*traces.COMPILER))

    def choose_everything(self):
        """Returns the effects at first, and after each step."""
        steps = [
            lambda: find("#whole [data-part=memory]").click(),
            lambda: labelled(".frame", "parse").click(),
            lambda: type_in("#flame-search", "lex"),
            lambda: type_in("#functions-filter", "parser"),
            lambda: labelled("#functions th button", "Calls").click(),
            lambda: labelled("#functions-body button", "lex").click(),
        ]
        seen = [effects()]
        for step in steps:
            step()
            self.assertNotIn(effects(), seen)
            seen.append(effects())
        return seen

    def test_the_view_can_be_reloaded_and_sent(self):
        chosen = self.choose_everything()[-1]
        address = driver.current_url
        driver.refresh()
        self.assertEqual(effects(), chosen)
        driver.get("about:blank")
        driver.get(address)
        self.assertEqual(effects(), chosen)

    def test_back_undoes_a_step_and_forward_does_it_again(self):
        seen = self.choose_everything()
        for expected in reversed(seen[:-1]):
            go(-1)
            self.assertEqual(effects(), expected)
        go(4)
        self.assertEqual(effects(), seen[4])

    def test_an_address_that_fits_another_report_shows_the_whole(self):
        first = effects()
        nonsense = "#part=gone&zoom=99&function=gone&time=cpu&from=soon&until=1s&sort=__proto__&bars=%"
        self.open("trace.json", address=nonsense)
        self.assertEqual(effects(), first)

    def test_escape_takes_back_each_choice_wherever_the_focus_is(self):
        seen = self.choose_everything()
        find("#theme").send_keys(Keys.ESCAPE, Keys.ESCAPE)
        self.assertEqual(effects(), {**seen[-1], "function": [], "payers": seen[0]["payers"]})
        type_in("#functions-filter", Keys.ESCAPE)
        self.assertEqual(effects()["boxes"][:3], ["lex", "", ""])
        self.assertEqual(len(function_names()), 5)
        find("h1").click()
        press(Keys.ESCAPE, Keys.ESCAPE)
        self.assertEqual({**effects(), "rows": seen[0]["rows"]}, seen[0])

    def test_the_line_below_the_graph_follows_the_keys_while_the_pointer_rests(self):
        def described():
            driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0], 150))")
            return find("#flame-status b").text

        type_in("#flame", Keys.DOWN)
        ActionChains(driver).move_to_element(labelled(".frame", "lex")).perform()
        self.assertEqual(described(), "lex")
        press(Keys.DOWN)
        self.assertEqual(described(), "parse")
        driver.execute_script("arguments[0].focus({preventScroll: true})", find("#flame-search"))
        press("emit", Keys.ENTER)
        self.assertEqual(described(), "emit")

    def test_pasted_text_is_found(self):
        for text in ("arena_get ", "~arena_get", " arena_get ~", "are…get"):
            self.open("trace.json")
            type_in("#flame-search", text)
            type_in("#functions-filter", text)
            self.assertEqual((texts(".frame.match"), function_names()), (["~arena_get"] * 2, ["arena_get"]), text)


class OtherTraces(page.TestCase):
    def test_a_destructors_tilde_is_part_of_its_name(self):
        self.open(self.trace(timed("Tree::Tree", 1), timed("Tree::~Tree", 1)), address="#filter=~Tree")
        self.assertEqual(function_names(), ["Tree::~Tree"])

    def test_each_match_is_numbered_and_scrolled_into_view(self):
        chain = timed("needle_deep", 2)
        for level in range(80):
            chain = timed(f"level_{level}", 1, chain)
        self.use_screen(1280, 600)
        self.open(self.trace(timed("main", 1, chain, timed("needle_near", 1))))
        type_in("#flame-search", "needle")
        for number, name in ((1, "needle_deep"), (2, "needle_near"), (1, "needle_deep")):
            press(Keys.ENTER)
            self.assertEqual(texts("#flame-matches"), [f"{number} of 2 matches, 3.6%"])
            self.assertEqual(texts(".frame.current, #flame-status b"), [name, name])
            self.assertTrue(is_in_view(".frame.current"))

    def test_names_are_cut_as_the_terminals_table_cuts_them(self):
        self.open(self.trace(*LONG))
        for columns in (60, 80, 100):
            rows = self.printed("report", "--by", "function", "trace.json", env={"COLUMNS": columns})
            printed = [name for name, _, _ in rows]
            cut = "return arguments[0].map(name => shortenName(name, text => text.length <= arguments[1]))"
            self.assertEqual(driver.execute_script(cut, LONG_NAMES, len(printed[3])), printed)

    def test_cut_names_differ_and_the_keyboard_reaches_the_whole(self):
        self.open(self.trace(*LONG))
        shown = texts("#members .name")
        self.assertRegex(shown[0], "….*Body$")
        self.assertRegex(shown[1], "….*ExportSection$")
        self.assertEqual(each(".name", "e.scrollWidth > e.clientWidth").count(True), 0)
        type_in("#members .entry", Keys.TAB)
        self.assertEqual(find("#whole-name").text, LONG_NAMES[1])

    def test_a_phone_shows_a_name_with_its_time_and_a_tap_shows_the_whole(self):
        self.use_screen(360, 740, phone=True)
        self.open(self.trace(*LONG))
        self.assertEqual(each("html", "e.scrollWidth"), [360])
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", find("#functions-body tr"))
        name, time, share = [cell.text for cell in each("#functions-body tr:first-child td", "e") if cell.text]
        self.assertEqual((name[-12:], time, share), ("FunctionBody", "100 ms", "20.4%"))
        self.assertTrue(is_in_view("#functions-body tr:first-child td:nth-child(3)"))

        x, y = each("#functions-body button", "(box => [box.x + 9, box.y + 9])(e.getBoundingClientRect())")[0]
        page.touch("touchStart", (x, y))
        page.touch("touchEnd")
        page.wait_until(lambda: find("#function-name").text == LONG_NAMES[0])
        self.assertTrue(is_in_view("#function-close"))

    def test_a_pools_threads_keep_their_ids_on_a_phone(self):
        self.use_screen(360, 740, phone=True)
        self.open(self.trace(*(thread(traces.WAITER, name="storage-compaction-worker", tid=tid) for tid in (4101, 4102))))
        shown = texts("#waiting-threads .swatched")[:2]
        self.assertEqual([name.partition("…")[2] for name in shown], [" (4101)", " (4102)"])

    def test_shares_are_the_commands(self):
        """Rounded one by one, these would add up to 100.2%."""
        times_ms = [10.06, 10.06, 10.06, 10.06, 19.92, 19.92, 19.92]
        self.open(self.trace(*(timed(f"f{n}", ms, category=f"c{n}") for n, ms in enumerate(times_ms))))
        self.assertEqual(lines("#parts .entry"), self.printed("report", "trace.json"))
        self.assertEqual(lines("#members .entry"), self.printed("report", "--by", "function", "trace.json"))
        self.assertEqual(texts("#functions-body .share"), ["19.9%"] * 3 + ["10.1%"] * 3 + ["10.0%"])
