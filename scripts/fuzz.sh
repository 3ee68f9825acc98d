#!/usr/bin/env bash
# Fuzzes kwet's parsers: scripts/fuzz.sh SECONDS [TARGET...]. It needs `cargo install --locked cargo-fuzz`, and g++.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=$1
shift
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/fuzz}

for target in ${@:-$(cargo fuzz list --fuzz-dir tests/fuzz)}; do
    corpus=$CARGO_TARGET_DIR/corpus/$target
    mkdir -p "$corpus"
    case $target in
    records) cp crates/kwet-record/tests/data/{*.{txt,pdn,epd,pgn},typed/*} tests/fixtures/v1/records/* "$corpus" ;;
    files)
        cp tests/fixtures/v1/{*.{shard,kwet},models/*,run/shards/*} "$corpus"
        "${KWET:-target/release/kwet}" endgame sittuyin KRvK --tables "$corpus" >/dev/null
        ;;
    *) cp "tests/fuzz/seeds/$target"/* "$corpus" ;;
    esac
    # The parsers have no unsafe code, so no sanitizer is used, and stable Rust will do.
    cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none --codegen-units 16 "$target" "$corpus" -- \
        -max_total_time="$seconds" -timeout=20 -rss_limit_mb=1024 -artifact_prefix="$CARGO_TARGET_DIR/$target-"
done
