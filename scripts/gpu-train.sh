#!/usr/bin/env bash
# Trains Sittuyin from nothing on a GPU, by default for eight minutes. It uses no network.
# Usage: scripts/gpu-train.sh [KWET [RUN [DEVICE [MINUTES]]]]
set -euo pipefail
kwet=${1:-target/release/kwet} run=${2:-runs/gpu} device=${3:-cuda} minutes=${4:-8}
if [ -e "$run" ]; then
    echo "$run exists; name a new folder, so that the run starts from nothing" >&2
    exit 2
fi
"$kwet" train sittuyin-modern --run "$run" --device "$device" --minutes "$minutes"

echo
echo "Score it afterwards, which needs no GPU:"
for opponent in uci:fairy-stockfish builtin; do
    printf '  kwet match sittuyin-modern %q,nodes=100 %s,nodes=100 --games 100 --seed 8\n' "$run" $opponent
done
