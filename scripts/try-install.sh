#!/usr/bin/env bash
# Checks that an installed kwet trains, plays and exports in an empty folder.
# Usage: try-install.sh /absolute/path/of/kwet
set -euo pipefail
kwet=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$kwet" train kyarkwet --minutes 0.02 --threads 1
"$kwet" export runs/kyarkwet --out trained
test -s trained/model.onnx
for rules in sittuyin maya kyarkwet; do
    "$kwet" match "$rules" builtin,nodes=20 random --games 2 --threads 1
    "$kwet" export builtin --rules "$rules" --out "$rules"
    test -s "$rules/model.onnx"
done
echo "$kwet trains, plays and exports"
