#!/usr/bin/env bash
# Builds the current Fairy-Stockfish, with its classical evaluation, from the source that its makers publish in pyffish.
# It needs pip and g++, and is tuned for this machine. Usage: scripts/build-fairy-stockfish.sh OUTPUT [PYFFISH_VERSION]
set -euo pipefail
output=$(realpath -m "${1:?name the program to write}")
version=${2:-0.0.90}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

python3 -m pip download --quiet --no-deps --no-binary pyffish --dest "$scratch" "pyffish==$version"
tar --extract --strip-components 1 --directory "$scratch" --file "$scratch"/pyffish-*.tar.gz

switches=(-DNDEBUG -DIS_64BIT -DUSE_PTHREADS -DNNUE_EMBEDDING_OFF)
macros=$(g++ -march=native -dM -E - </dev/null)
for pair in POPCNT:POPCNT BMI2:PEXT AVX2:AVX2 SSE4_1:SSE41 SSSE3:SSSE3 SSE2:SSE2; do
    if grep -q "__${pair%:*}__" <<<"$macros"; then switches+=("-DUSE_${pair#*:}"); fi
done
# The two files left out are the bindings for Python and JavaScript.
mapfile -t sources < <(find "$scratch/src" -name '*.cpp' ! -name pyffish.cpp ! -name ffishjs.cpp)
g++ -std=c++17 -O3 -march=native -flto=auto -fno-exceptions -fno-strict-aliasing -pthread "${switches[@]}" "${sources[@]}" -o "$output"
