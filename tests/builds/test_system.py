"""Installs ttrace for real, over a throwaway copy of the system that nothing else sees."""

import shlex

import support
from user_project import BARE_NAME_BUILD, ProjectTest

OVERLAY = """
mkdir layers && mount -t tmpfs tmpfs layers
for folder in etc usr var; do
    mkdir layers/$folder layers/$folder.work
    mount -t overlay overlay /$folder \\
        -o lowerdir=/$folder,upperdir=$PWD/layers/$folder,workdir=$PWD/layers/$folder.work
done
"""


class System(ProjectTest):
    def check_bare_name_works_after(self, install):
        work = self.copy_project()
        steps = [OVERLAY, install]
        for compiler in support.SYSTEM_COMPILERS:
            steps.append(shlex.join([compiler.c, *BARE_NAME_BUILD, "-o", compiler.name]))
            steps.append(f"ttrace run -o {compiler}.traces -- ./{compiler}")
        work.run("unshare", "--mount", "sh", "-ec", "\n".join(steps))
        self.assertTrue(support.SYSTEM_COMPILERS)
        for compiler in support.SYSTEM_COMPILERS:
            calls = support.column(support.report(work.folder / f"{compiler}.traces"), "calls")
            self.assertEqual((calls["main"], calls["area"], calls["twice"]), (1, 1, 2))

    def test_cmake_install_and_ldconfig(self):
        self.check_bare_name_works_after(f"cmake --install '{support.PREFIX}' --prefix /usr/local && ldconfig")

    def test_the_debian_package(self):
        self.check_bare_name_works_after(f"dpkg --install '{self.debian_package()}'")
