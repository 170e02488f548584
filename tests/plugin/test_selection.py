"""Every compiler tells the filter the same about a function."""

import re

import support
from matrix import over

SYSTEM_HEADER = """\
    void external();
    inline void system_passed_over() { external(); }
    inline void system_named() { external(); }
    """

SOURCE = """\
    #include <system.h>
    #define DEFINE(name) void name() {}
    namespace ns {
    struct Member { Member(); int value; };
    struct Generated { Member member; }; struct Defaulted { Defaulted() = default; Member member; };
    template <typename T> struct Box { T get() { external(); return T(); } };
    }
    inline int trivial(int n) { do { n++; } while (0); return n; }
    inline int trivial_named(int n) { return n; }
    inline int with_loop(int n) { while (n > 9) n /= 3; return n; }
    inline int with_call(int n) { return trivial(n); }
    int
    not_inline(int n) { return n; }
    DEFINE(from_macro)
    extern "C" void mangled(); void mangled() {}
    void by_symbol(int) {}
    __attribute__((no_ttrace)) void never() {}
    __attribute__((ttrace("own"))) void excluded_but_annotated() {}
    void excluded_by_name() {}
    inline int trivial_builtins(int *n) { return __builtin_popcount(__atomic_fetch_add(n, 1, 0)); }
    struct Made { Made(int); }; Made::Made(int n) { trivial_builtins(&n); ns::Defaulted defaulted; }
    #line 100 "gen/parser.y"
    int sampled(int n)
    {
        ns::Generated generated;
        system_passed_over();
        system_named();
        return trivial_named(with_loop(with_call(n))) + ns::Box<int>().get();
    }
    """

FILTER = """\
    include * system_named trivial_named
    category boxes ns::Box::get
    exclude excluded_* file:gen/
    category symbols _Z9by_symboli _ZN4MadeC1Ei
    category parser file:gen/*.y
    """

LISTED = [
    "a.cc:6: timed ns::Box<int>::get in boxes",
    "a.cc:9: timed trivial_named",
    "a.cc:10: timed with_loop",
    "a.cc:11: timed with_call",
    "a.cc:13: timed not_inline",
    "a.cc:14: timed from_macro",
    "a.cc:15: timed mangled",
    "a.cc:16: timed by_symbol in symbols",
    "a.cc:18: timed excluded_but_annotated in own",
    "a.cc:21: timed Made::Made in symbols",
    "gen/parser.y:100: sampled sampled in parser",
    "system.h:3: timed system_named",
]


class Selection(support.TestCase):
    @over(support.COMPILERS, [["-O0", "-g"], ["-O2"]])
    def test_list(self, compiler, flags):
        self.work.write("system/system.h", SYSTEM_HEADER)
        self.work.write("a.cc", SOURCE)
        result = self.work.compile(compiler, *flags, "-isystem", "system", "-c", "a.cc",
                                   "-fplugin-arg-ttrace-list", filter_text=FILTER)
        listed = re.findall(r"^ttrace: (?:\S*system/)?(.*?) \(", result.stderr, re.MULTILINE)
        self.assertCountEqual(listed, LISTED)
        self.assertIn("sampled in parser (test.filter:5: category parser file:gen/*.y)", result.stderr)

    @over(support.COMPILERS)
    def test_a_bad_filter_or_option_is_an_error(self, compiler):
        self.work.write("a.c", "int main(void) { return 0; }\n")
        self.work.write("bad.filter", "# fine\n\ninclde main\n")
        for option, message in [
            ("filter=bad.filter", "bad.filter:3: unknown rule 'inclde'"),
            ("filter=missing.filter", "missing.filter"),
            ("lst", "unknown option -fplugin-arg-ttrace-lst"),
        ]:
            result = self.work.compile(compiler, "-c", "a.c", f"-fplugin-arg-ttrace-{option}", status=1)
            self.assertIn(message, result.stderr)
            self.assertFalse((self.work.folder / "a.o").exists())

    @over(support.COMPILERS)
    def test_the_filter_is_a_dependency(self, compiler):
        self.work.write("a.c", "int main(void) { return 0; }\n")
        self.work.compile(compiler, "-MMD", "-MP", "-c", "a.c", filter_text="include main\n")
        rule = (self.work.folder / "a.d").read_text().replace("\\\n", "").splitlines()
        # Make takes the first prerequisite for the source, and -MP gives the others a rule.
        self.assertEqual(rule[0].split(), ["a.o:", "a.c", "test.filter"])
        self.assertIn("test.filter:", rule)
        listing = self.work.compile(compiler, "-MM", "a.c", filter_text="include main\n").stdout
        self.assertIn("test.filter", listing)

    @over(support.COMPILERS)
    def test_a_prefix_map_renames_rows_after_the_filter_has_matched(self, compiler):
        source = self.work.write("real/a.c", "\nint main(void) { return 0; }\n")
        program = self.work.build(compiler, source, f"-ffile-prefix-map={source.parent}=/mapped",
                                  filter_text="include file:real/a.c\n")
        (row,) = support.report(self.work.trace(program)[1])["rows"]
        self.assertEqual((row["name"], row["file"], row["line"]), ("main", "/mapped/a.c", 2))
        self.assertNotIn(bytes(source.parent), program.read_bytes())
