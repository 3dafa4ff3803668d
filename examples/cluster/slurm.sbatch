#!/bin/bash
# A comparison as a Slurm array job: each task is one shard.
#
#     job=$(sbatch --parsable --array=1-16 slurm.sbatch FOLDER [arguments of spillway compare...])
#     sbatch --dependency=afterany:$job --wrap 'spillway compare FOLDER/*.jsonl -o results.jsonl'
#
# Submit the same array again if some task ran out of time: finished rows are kept.
#
#SBATCH --job-name=spillway
#SBATCH --array=1-16
#SBATCH --cpus-per-task=1
#SBATCH --time=1:00:00
set -euo pipefail
folder=${1:?name a folder for the shards}
shift
mkdir -p "$folder"
shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))

# With exec, Slurm's signal at the time limit reaches Spillway, which then saves its rows.
exec spillway compare "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$shard/$SLURM_ARRAY_TASK_COUNT" --output "$folder/$shard.jsonl" --resume
