"""The runtime runs in signal handlers, inside the program's allocator and on a thread that libc does
not know. So it may use only these names of libc. Before you add one, see that it is safe where it is
called; a system call belongs in runtime/base/os/."""

import re

import support

ALLOWED = {
    # While the runtime starts, or a module registers:
    *"dl_iterate_phdr dladdr dladdr1 dlsym _setjmp".split(),
    *"getauxval secure_getenv program_invocation_short_name __progname".split(),
    # To hear of a fork, and of the end of a thread or of the process:
    *"__register_atfork pthread_atfork on_exit at_quick_exit __cxa_at_quick_exit".split(),
    *"pthread_key_create pthread_setspecific pthread_self pthread_getcpuclockid".split(),
    # To start the sampler:
    "__clone",
    # For the kernel's fast clock, where there is no cycle counter, and to keep the program's errno:
    *"clock_gettime __errno_location".split(),
    # For a name or a detail that the program asks to have formatted:
    "vsnprintf",
}
# Not libc's: the linker's own names, and the compiler's 128-bit arithmetic.
OF_THE_TOOLS = re.compile(r"_GLOBAL_OFFSET_TABLE_|__dso_handle|__\w+ti[34]")


class Libc(support.TestCase):
    def assert_only_allowed(self, *arguments):
        lines = support.run("nm", "--undefined-only", *arguments).stdout.splitlines()
        needed = {line.split()[1].partition("@")[0] for line in lines if line.split()[:1] == ["U"]}
        self.assertIn("__errno_location", needed)
        self.assertEqual({name for name in needed - ALLOWED if not OF_THE_TOOLS.fullmatch(name)}, set())

    def test_the_shared_library(self):
        self.assert_only_allowed("--dynamic", support.PREFIX / "lib/libttrace.so")

    def test_the_archive(self):
        self.assert_only_allowed(support.PREFIX / "lib/libttrace.a")
