#!/usr/bin/env bash
# Trains a tiny sparse network and a tiny residual one on a device, and then on the CPU. Each start on the device fails
# unless it gives the CPU's outputs and gradients.
# Usage: scripts/try-device.sh KWET DEVICE
set -euo pipefail
kwet=$(realpath "$1") device=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for blocks in 0 2; do
    train=("$kwet" train sittuyin --run "blocks-$blocks" --set "network.blocks=$blocks" --set network.width=64
        --set replay.batch=32 --set replay.reuse=0.5 --set evaluation.games=0 --set generation.rounds=1
        --set selfplay.games_per_round=2 --set selfplay.games_in_flight=2 --set selfplay.simulations=1
        --set selfplay.quiet_cap=2 --set selfplay.uncapped_share=0 --set selfplay.random_setup_share=1)
    "${train[@]}" --device "$device" --generations 2 2>&1 | tee log
    grep -q "^Using .*($device)" log
    "${train[@]}" --device cpu --generations 3 >/dev/null
done
echo "$device works"
