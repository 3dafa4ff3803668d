#!/bin/bash
# How fast `compare -a linear` reads, allocates and checks a million instructions, and in how much
# memory. Times are by the clock, the best of five, so use a machine with two idle processors.
#
# usage: bench/throughput.sh [CORPUS]      (repeated up to a million; default: the bundled arm32)
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
source_corpus=${1:-$root/corpora/arm32.jsonl.gz}
corpus=$scratch/million.jsonl

size=$("$SPILLWAY" list corpora "$source_corpus" --format json | jq '.[0].instructions')
copies=$(((1000000 + size - 1) / size))
for ((copy = 0; copy < copies; copy++)); do gzip -cdf "$source_corpus"; done >"$corpus"
read -ra jansson < <(pkg-config --cflags --libs jansson)
cc -O2 "$root/bench/parse_only.c" "${jansson[@]}" -o "$scratch/parse_only"

succeeded() { ((status == 0)) || { cat "$scratch/err" >&2 && exit 2; }; }
keep_best() {
    succeeded
    best[$1]=$(calculate "[${best[$1]:-infinite}, $seconds] | min")
}

best=() # by the number of workers; 0 is the peer
for _ in {1..5}; do
    timed "$scratch/parse_only" <"$corpus"
    keep_best 0
    for workers in 1 2; do
        timed "$SPILLWAY" compare "$corpus" -a linear -j "$workers"
        keep_best "$workers"
    done
done
short=$megabytes
timed "$SPILLWAY" compare - -a linear -j 2 -o "$scratch/results" < <(for _ in {1..10}; do cat "$corpus"; done)
succeeded

echo "compare -a linear on $((copies * size)) instructions, from $(basename "$source_corpus")"
goal "one worker's rate, to that of jansson's parsing alone" "$(calculate "${best[0]} / ${best[1]}")" \
    '>=' 0.3 "${best[1]} s and ${best[0]} s"
goal "two workers' rate, to that of one" "$(calculate "${best[1]} / ${best[2]}")" '>=' 1.7 "${best[2]} s"
goal "MB on ten times as many, as 3 x the largest process" "$(calculate "3 * $megabytes | ceil")" '<' 200 \
    "$(calculate "3 * $short | ceil") on the million"
conclude
