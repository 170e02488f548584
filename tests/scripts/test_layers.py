"""scripts/check-layers, on small made-up trees. The linter runs it on the real one."""

import support

CLEAN = {
    "common/base/array.h": "",
    "runtime/base/os/call.c": 'long os_call(long number) { __asm__ volatile("syscall"); }',
    "runtime/base/lock.h": "#include <common/base/array.h>",
    "runtime/base/lock.c": '#include "lock.h"\n/* syscall(1) and\n#include "runtime/threads/fold.h" */',
    "runtime/threads/fold.h": "",
    "runtime/threads/fold.c": '#include "runtime/base/lock.h"\n#include <stdio.h>\nchar *file = "syscall";',
    "plugin/gcc/word.h": "",
    "cli/base/child.c": "long pid(void) { return syscall(39); }",
    "tests/unit/fold_test.c": '#include "runtime/threads/fold.h"\n#include "plugin/gcc/word.h"',
}


class Layers(support.TestCase):
    def faults(self, files, status=1):
        work = self.new_workspace()
        for name, text in (CLEAN | files).items():
            work.write(name, text)
        return support.run(support.SOURCE / "scripts/check-layers", work.folder, status=status).stdout.splitlines()

    def test_a_clean_tree(self):
        self.assertEqual(self.faults({}, status=0), [])

    def test_an_include_of_what_is_not_below(self):
        for source, name, header in [
            ("runtime/base/text.c", '"runtime/threads/fold.h"', "runtime/threads/fold.h"),
            ("runtime/base/text.c", '"../threads/fold.h"', "runtime/threads/fold.h"),
            ("common/base/path.c", "<runtime/base/lock.h>", "runtime/base/lock.h"),
            ("cli/main.c", '"runtime/base/lock.h"', "runtime/base/lock.h"),
            ("plugin/clang/word.cc", '"plugin/gcc/word.h"', "plugin/gcc/word.h"),
        ]:
            [fault] = self.faults({source: f'/* a\n */\nchar *glob = "/*";\n#  include {name} /**/'})
            self.assertIn(f"{source}:4: includes {header}, but", fault)

    def test_a_folder_with_no_layer(self):
        [fault] = self.faults({"runtime/misc/odds.c": ""})
        self.assertIn("runtime/misc/: this folder has no layer", fault)

    def test_a_circle_through_sources_and_their_headers(self):
        for folder in ("cli/output", "tests/unit"):
            files = {f"{folder}/{name}.h": "" for name in "abc"}
            files |= {f"{folder}/{user}.c": f'#include "{used}.h"' for user, used in ("ab", "bc", "ca")}
            [fault] = self.faults(files)
            self.assertIn("in a circle", fault)
            for user, used in ("ab", "bc", "ca"):
                self.assertIn(f"{folder}/{user} -> {folder}/{used}", fault)

    def test_a_system_call_outside_its_folder(self):
        calls = "OS(getpid);", "os_call (39);", "syscall(39);", '__asm__ volatile(\n"svc 0");', r'asm("nop\nsyscall");'
        files = {f"runtime/threads/call_{index}.c": call for index, call in enumerate(calls)}
        files["common/base/path.c"] = calls[2]
        self.assertCountEqual(self.faults(files), [f"{name}:1: only runtime/base/os/ may make a system call" for name in files])
