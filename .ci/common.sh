# What the scripts in this folder share. They run on a Debian or Ubuntu machine that has Rust and micromamba.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$scratch}
# Tools that are not Debian's are kept here between runs.
tools=${AETHER_TOOLS:-$PWD/target/tools}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# conda_forge NAME PACKAGE...: installs them in $tools/NAME.
conda_forge() {
    [ -e "$tools/$1/.done" ] && return
    rm -rf "${tools:?}/$1"
    micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}" >/dev/null
    touch "$tools/$1/.done"
}

# python_packages PACKAGE...: puts a Python that has them first on the path.
python_packages() {
    debian python3-venv
    python3 -m venv "$scratch/venv"
    export PATH=$scratch/venv/bin:$PATH PYTHONDONTWRITEBYTECODE=1
    pip install -q "$@"
}

# with_old_glibc COMMAND...: what it builds for x86-64 Linux needs only glibc 2.17.
with_old_glibc() {
    conda_forge glibc gxx_impl_linux-64=13 sysroot_linux-64=2.17
    local prefix=$tools/glibc/bin/x86_64-conda-linux-gnu
    CC=$prefix-gcc CXX=$prefix-g++ LD=$prefix-ld OBJCOPY=$prefix-objcopy CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=$prefix-gcc "$@"
}

# The C programs of the tests that need only the library and an avatar.
# shellcheck disable=SC2034
c_harnesses=(tests/c/{animation,body,content,crowd,face,frame,misuse,social,stages}.c)
