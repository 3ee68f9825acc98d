#!/usr/bin/env bash
# Builds DIR/python/*.whl, DIR/npm/*.tgz and DIR/site/: scripts/packages.sh DIR [python|npm|site]...
# It needs Python 3.10, Node.js 18 and Rust's wasm32-unknown-unknown target, which it gets by rustup or else by micromamba.
set -euo pipefail
mkdir -p "${1:?usage: scripts/packages.sh DIR [python|npm|site]...}"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."
root=$PWD work=${CARGO_TARGET_DIR:-$PWD/target}/packages
export CARGO_TARGET_DIR=$work
# `npm run check` finds the types of the generated modules here.
mkdir -p "$work/bindings"

# Builds the module with the profile $2 and the feature $3, and binds it into the folder $1.
webassembly() {
    local target=wasm32-unknown-unknown path=$PATH
    if [ ! -d "$(rustc --print target-libdir --target $target)" ] && ! rustup target add $target 2>/dev/null; then
        [ -x "$work/rust/bin/cargo" ] || micromamba create -qy -p "$work/rust" -c conda-forge rust=1.96.0 rust-std-$target=1.96.0
        path=$work/rust/bin:$PATH
    fi
    # Messages of panics name their source files, and should not show this machine's folders.
    PATH=$path CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        CARGO_ENCODED_RUSTFLAGS=$(printf '%s\x1f%s\x1f%s' -Ctarget-feature=+simd128 "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=" "--remap-path-prefix=$root=") \
        cargo build --locked --manifest-path packages/wasm/Cargo.toml --profile "$2" --features "$3" --target $target
    cargo run --locked --quiet --manifest-path packages/bindgen/Cargo.toml -- "$work/$target/$2/kwet_wasm.wasm" "$1"
    rm "$1/kwet_bg.wasm.d.ts"
    cp -r crates/kwet-builtin*/models LICENSE-* "$1"
}

build_python() {
    python3 -m venv "$work/venv"
    "$work/venv/bin/pip" install --quiet 'maturin>=1.9,<2'
    "$work/venv/bin/maturin" build --release --out "$out/python"
}

build_npm() {
    rm -rf "$work/npm"
    cp -r packages/npm "$work/npm"
    webassembly "$work/npm" release package
    cp "$work/npm/kwet.d.ts" "$work/bindings"
    cp docs/packages.md "$work/npm/README.md"
    [ -d tests/browser/node_modules ] || npm ci --prefix tests/browser --ignore-scripts --no-audit --no-fund
    (cd "$work/npm" && "$root/tests/browser/node_modules/.bin/tsc" --allowJs --checkJs --strict --declaration --emitDeclarationOnly \
        --skipLibCheck --target es2022 --module es2022 --moduleResolution bundler index.js)
    mkdir -p "$out/npm"
    (cd "$work/npm" && npm pack --silent --pack-destination "$out/npm")
}

build_site() {
    rm -rf "$work/site"
    webassembly "$work/site" web site
    for file in kwet.js kwet.d.ts; do mv "$work/site/$file" "$work/site/${file/kwet/site}"; done
    mv "$work/site/site.d.ts" "$work/bindings"
    node packages/site/assemble.mjs "$work/site"
    mkdir -p "$out/site"
    cp -r "$work/site/." "$out/site"
}

for package in ${@:-python npm site}; do
    "build_$package"
done
