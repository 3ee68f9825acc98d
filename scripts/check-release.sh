#!/usr/bin/env bash
# Builds the last commit in each way that users get it, and tries the result. Run it before a release.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ -n "$(git status --porcelain)" ]; then
    echo "commit first: the checks would not all see the same sources" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Sharing the target folder saves compiling burn again. kwet's own crates are cleared from it first, since
# cargo would otherwise install the last build made here without reading the clone.
cargo clean --release --workspace
cargo install --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" kwet \
    --root "$scratch/installed" --target-dir "${CARGO_TARGET_DIR:-target}"
scripts/try-install.sh "$scratch/installed/bin/kwet"

archive=$(scripts/release.py)
tar -xzf "$archive" -C "$scratch"
scripts/try-install.sh "$scratch"/kwet-*/kwet

for built in x86_64-pc-windows-gnu/release/kwet.exe aarch64-unknown-linux-gnu/release/kwet; do
    scripts/release.py --binary "$scratch/installed/bin/kwet" --target "${built%%/*}"
    scripts/try-cross.sh "${CARGO_TARGET_DIR:-target}/$built" "$scratch/installed/bin/kwet"
done

scripts/check-gpu-builds.sh

# Any arguments go here, such as --no-verify to leave out the build of each package.
cargo package --locked --workspace "$@"
echo "ready: $archive"
