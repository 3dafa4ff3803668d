#!/bin/bash
# Splits a comparison into shards, runs them with GNU parallel, and joins their results.
#
#     parallel.sh SHARDS RESULTS [arguments of spillway compare...]
#
# Run it again after an interruption, and it goes on where each shard stopped. For other machines
# that share this folder: PARALLEL='--sshloginfile nodes.txt --workdir .' parallel.sh ...
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 SHARDS RESULTS [arguments of spillway compare...]" >&2 && exit 2; }
shards=$1 results=$2
shift 2
folder=$results.shards
mkdir -p "$folder"

seq "$shards" | parallel --joblog "$folder/log" --quote spillway compare "$@" --jobs 1 \
    --shard "{}/$shards" --output "$folder/{}.jsonl" --resume >/dev/null || true
# Status 1 only says that some allocation was wrong, and the join will say so again.
if ! awk -F '\t' 'NR > 1 && ($7 > 1 || $8 != 0) { exit 1 }' "$folder/log"; then
    echo "$0: some shard did not finish; see $folder/log" >&2
    exit 2
fi

status=0
spillway compare --results "$folder"/*.jsonl --output "$results" || status=$?
((status == 2)) || rm -r "$folder"
exit "$status"
