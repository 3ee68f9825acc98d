#!/usr/bin/env bash
# Tries a kwet for Windows under Wine, or one for Arm under qemu-user, beside this machine's: try-cross.sh FOREIGN NATIVE
# It needs Debian's wine and wine64 with the compiler of cross-build.sh, or qemu-user.
set -euo pipefail
foreign=$(realpath "$1") native=$(realpath "$2") folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export KWET_TABLES=tables KWET_MODELS=models

if [[ $foreign == *.exe ]]; then
    export WINEPREFIX=$folder/wine WINEDEBUG=-all
    # Wine's server goes on writing for a while after the last program.
    trap 'wineserver --wait; rm -rf "$folder"' EXIT
    mkdir bin
    cp "$foreign" bin/kwet.exe
    # Wine 8 lacks the library from which Rust takes its random numbers.
    echo 'unsigned char SystemFunction036(void *, unsigned long);
        __declspec(dllexport) int ProcessPrng(void *to, unsigned long long size) { return SystemFunction036(to, size); }' |
        x86_64-w64-mingw32-gcc -shared -x c - -o bin/bcryptprimitives.dll -ladvapi32
    kwet=(wine bin/kwet.exe)
    "${kwet[@]}" match kyarkwet 'uci:.\bin\kwet.exe engine,nodes=50' random --games 2
else
    kwet=(qemu-aarch64 -L /usr/aarch64-linux-gnu "$foreign")
fi

for rules in sittuyin maya kyarkwet; do
    for search in mcts alphabeta; do
        think() {
            printf 'uci\nposition startpos\ngo nodes 20000\n' | "$@" engine $rules --player builtin,search=$search |
                tr -d '\r' | tail -2 | sed -E 's/ (nps|time|hashfull) [0-9]+//g'
        }
        diff <(think "${kwet[@]}") <(think "$native")
    done
    match=(match "$rules" "builtin,nodes=100" "builtin,nodes=100,search=alphabeta" --games 4 --force --pgn)
    "${kwet[@]}" "${match[@]}" foreign.pgn >/dev/null
    "$native" "${match[@]}" native.pgn >/dev/null
    cmp foreign.pgn native.pgn
done
echo "Both searches give this machine's scores, lines and games."

train=(train kyarkwet --generations 3 --set network.width=32 --set evaluation.games=2 --run)
"${kwet[@]}" "${train[@]}" whole >/dev/null
"${kwet[@]}" "${train[@]}" killed >/dev/null &
until [ -e killed/metrics.jsonl ]; do sleep 0.02; done
kill -9 $!
wait $! || true
[ ! -e killed/models/generation-000003.kwet ]
sleep 1
"${kwet[@]}" "${train[@]}" killed >/dev/null
cmp whole/latest.kwet killed/latest.kwet
"${kwet[@]}" openings kyarkwet --player builtin,nodes=10,tables=3 --games 4 --out study >/dev/null
test -s study/report.html
echo "$1 trains, resumes after a kill, and runs a study."
