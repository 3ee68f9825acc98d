#!/usr/bin/env bash
# Builds and lints the GPU features, and tries wgpu. It needs no card and no toolkit: a software driver will do, such as
# that of Debian's mesa-vulkan-drivers.
set -euo pipefail
cd "$(dirname "$0")/.."
export CUDARC_CUDA_VERSION=${CUDARC_CUDA_VERSION:-13000}

cargo build --locked --release -p kwet --features cuda,wgpu
scripts/try-device.sh "${CARGO_TARGET_DIR:-target}/release/kwet" wgpu
for feature in cuda wgpu; do
    cargo clippy --locked -p kwet-net --features $feature -- -D warnings
done
