#!/usr/bin/env bash
# Runs cargo for Windows or Arm Linux, on x86-64 Linux: scripts/cross-build.sh TARGET build --release -p kwet
#   x86_64-pc-windows-gnu      needs Debian's gcc-mingw-w64-x86-64-win32
#   aarch64-unknown-linux-gnu  needs gcc-aarch64-linux-gnu and libc6-dev-arm64-cross
# Rust's standard library comes from rustup, or else is built from conda-forge's source, with micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$1 command=$2
shift 2
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc
if [ -d "$(rustc --print target-libdir --target "$target")" ] || rustup target add "$target" 2>/dev/null; then
    exec cargo "$command" --target "$target" "$@"
fi
rust=${CARGO_TARGET_DIR:-$PWD/target}/rust-with-source
[ -x "$rust/bin/cargo" ] || micromamba create -qy -p "$rust" -c conda-forge rust=1.95.0 rust-src=1.95.0 >&2
PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
    exec cargo "$command" -Zbuild-std --target "$target" "$@"
