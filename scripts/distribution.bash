# What the scripts ask of Debian, Ubuntu and their kin: which compilers they have, and packages.
# A compiler has the name of its package and of its back end, such as gcc-14.

# The oldest versions that the back ends can be built for.
declare -A oldest_version=([gcc]=11 [clang]=14)

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

can_be_root() {
    ((EUID == 0)) || command -v sudo >/dev/null
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300
        -o Dpkg::Use-Pty=0 "$@")
    ((EUID == 0)) || command=(sudo "${command[@]}")
    "${command[@]}"
}

# A broken third-party source makes this fail, though the distribution's own lists may have come.
update_lists() {
    if can_be_root; then
        apt_get update >&2 || true
    fi
}

is_installed() {
    [[ " $(dpkg-query --show --showformat '${db:Status-Status} ' "$1" 2>/dev/null)" == *" installed "* ]]
}

# apt-cache succeeds, and prints nothing, for a name that other packages only mention.
is_listed() {
    [[ $(apt-cache show "$1" 2>/dev/null) ]]
}

# A new container has no package lists, so a package that is not in them gets a second look.
is_available() {
    is_listed "$1" || { update_lists && is_listed "$1"; }
}

# default_compiler gcc|clang: the version that the distribution installs under the plain name.
# Where there is no apt, it is the one on PATH.
default_compiler() {
    local major
    if ! has_apt; then
        major=$("$1" -dumpversion | cut -d. -f1)
    elif is_available "$1"; then
        major=$(LC_ALL=C apt-cache depends "$1" | sed -n "s/^ *Depends: $1-\([0-9]*\)$/\1/p")
    fi
    if [[ -z ${major-} ]]; then
        echo "${0##*/}: found no $1; install it, or see that \`apt-get update\` works" >&2
        return 1
    fi
    echo "$1-$major"
}

# The Clang that the tests and the benchmark use where one is enough. It is the default, unless that
# is 14: its typed pointers would leave untested what the back end does on every later version.
main_clang() {
    local clang
    clang=$(default_compiler clang) || return
    if ((${clang#clang-} <= 14)) && has_apt && is_available clang-19; then
        clang='clang-19'
    fi
    echo "$clang"
}

# Every compiler in the package lists that a back end can be built for.
listed_compilers() {
    local family major
    apt-cache pkgnames | sed -nE 's/^(gcc)-([0-9]+)-plugin-dev$|^lib(clang)-([0-9]+)-dev$/\1\3 \2\4/p' |
        sort -k1,1r -k2n | while read -r family major; do
        ((major < oldest_version[$family])) || echo "$family-$major"
    done
}
