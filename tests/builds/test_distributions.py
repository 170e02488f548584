"""Which compilers the scripts choose. The real apt reads a made-up distribution, and installs nothing."""

import os
import re

import support

DEBIAN_12 = {"gcc": [12, 11], "clang": [14, 13, 15, 16, 19]}
DEBIAN_13 = {"gcc": [14, 12, 13], "clang": [19, 17, 18]}
UBUNTU_22_04 = {"gcc": [11, 9, 10, 12], "clang": [14, 11, 15]}
UBUNTU_24_04 = {"gcc": [13, 9, 10, 11, 12, 14], "clang": [18, 14, 15, 16, 17, 19]}


def package_list(distribution):
    """The first version of each family is the default."""
    gcc, clang = distribution["gcc"], distribution["clang"]
    depends = {
        "gcc": f"cpp (= 1), gcc-{gcc[0]} (>= 1~), gcc-x86-64-linux-gnu (= 1)",
        "clang": f"clang-{clang[0]} (>= 1~)",
    }
    for major in gcc:
        depends |= dict.fromkeys([f"gcc-{major}", f"gcc-{major}-plugin-dev"], "libc6")
    for major in clang:
        depends |= dict.fromkeys([f"clang-{major}", f"libclang-{major}-dev"], "libc6")
        # As on Debian 12, Clang 15 has no package of sanitizers, though other packages name one.
        sanitizers = f"libclang-rt-{major}-dev"
        depends |= {"llvm-15": sanitizers} if major == 15 else {sanitizers: "libc6"}
    entry = "Package: {}\nVersion: 1\nArchitecture: all\nDepends: {}\nFilename: a.deb\nSize: 1\nDescription: a\n\n"
    return "".join(entry.format(*package) for package in depends.items())


class Distributions(support.TestCase):
    def run_script(self, distribution, script, *arguments, status=1):
        """Starts on a bare system, with no package lists yet, and stops where CMake would run."""
        work = self.new_workspace()
        root = work.folder
        work.write("archive/Packages", package_list(distribution))
        work.write("etc/apt/sources.list", f"deb [trusted=yes] file:{root}/archive ./\n")
        work.write("var/lib/dpkg/status", "")
        for folder in "var/lib/apt/lists", "var/cache/apt", "etc/apt/apt.conf.d", "etc/apt/preferences.d":
            (root / folder).mkdir(parents=True)
        config = work.write("apt.conf", f'Dir "{root}";\nDir::State::status "{root}/var/lib/dpkg/status";\n')
        for name, line in {
            "sudo": 'exec "$@"',
            "apt-get": 'case "$*" in *" update") exec /usr/bin/apt-get -o APT::Sandbox::User="$(id -un)" "$@";; esac',
            "cmake": 'echo "$@"; exit 1',
        }.items():
            work.write(f"bin/{name}", f"#!/bin/sh\n{line}\n").chmod(0o755)
        env = {"APT_CONFIG": config, "DPKG_ADMINDIR": root / "var/lib/dpkg", "PATH": f"{root}/bin:{os.defpath}"}
        return work.run(support.SOURCE / "scripts" / script, *arguments, env=env, status=status)

    def installed_by(self, result):
        return set(re.search("^Installing (.*)", result.stdout + result.stderr, re.MULTILINE)[1].split())

    def back_ends_of(self, result):
        return re.search(r"-DTTRACE_BACKENDS=(\S+)", result.stdout + result.stderr)[1]

    def test_the_tests_take_the_default_compilers(self):
        for distribution, back_ends, main in [
            (DEBIAN_12, "gcc-12;clang-14;clang-19", 19),
            (DEBIAN_13, "gcc-14;clang-19", 19),
            (UBUNTU_22_04, "gcc-11;clang-14", 14),
            (UBUNTU_24_04, "gcc-13;clang-18", 18),
        ]:
            with self.subTest(back_ends):
                result = self.run_script(distribution, "test")
                self.assertEqual(self.back_ends_of(result), back_ends)
                installed = self.installed_by(result)
                self.assertLessEqual({*back_ends.split(";"), f"libclang-rt-{main}-dev", f"clang-tools-{main}"}, installed)
                self.assertEqual([name for name in installed if "libomp" in name], [f"libomp-{main}-dev"])

    def test_the_wide_matrix_takes_all_that_can_have_a_back_end(self):
        result = self.run_script(DEBIAN_12, "test", "--wide")
        self.assertEqual(self.back_ends_of(result), "gcc-11;gcc-12;clang-14;clang-15;clang-16;clang-19")
        sanitizers = {name for name in self.installed_by(result) if "-rt-" in name}
        self.assertEqual(sanitizers, {f"libclang-rt-{major}-dev" for major in (14, 16, 19)})

    def test_the_demo_needs_only_gcc(self):
        installed = self.installed_by(self.run_script(UBUNTU_24_04, "demo"))
        versioned = {name for name in installed if re.search(r"-\d", name)}
        self.assertEqual(versioned, {"gcc-13", "g++-13", "gcc-13-plugin-dev"})

    def test_the_benchmark(self):
        self.assertEqual(self.back_ends_of(self.run_script(UBUNTU_24_04, "bench")), "gcc-13;clang-18")

    def test_a_compiler_that_is_not_there(self):
        self.assertEqual(
            self.run_script(DEBIAN_13, "install-deps", "clang-14").stderr,
            "install-deps: this distribution has no clang-14; it has: gcc-12 gcc-13 gcc-14 clang-17 clang-18 clang-19\n",
        )
