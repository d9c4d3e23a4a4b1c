#!/usr/bin/env bash
# Runs a sweep as a Slurm job array, and merges the shards once all have succeeded.
#
#   examples/slurm/submit.sh SWEEP.toml SHARDS OUT [SBATCH OPTIONS...]
#
# Submitting it again resumes unfinished shards. Set FIREMAZE if the binary is not on your PATH.
# Set BOTS to a folder to hold a tournament of its bots; SWEEP.toml must then give a seed.
set -euo pipefail

if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SWEEP.toml SHARDS OUT [SBATCH OPTIONS...]" >&2
    exit 2
fi
FIREMAZE=${FIREMAZE:-firemaze} SWEEP=$1 SHARDS=$2 OUT=$3 BOTS=${BOTS:-}
shift 3
# By its full path where it has one, since a job may not get this PATH.
FIREMAZE=$(command -v "$FIREMAZE" || echo "$FIREMAZE")
mkdir -p "$OUT/logs"

# Prints a job script: these settings, quoted, and then standard input. Many clusters pass no environment to jobs.
job() {
    printf '#!/bin/bash\nFIREMAZE=%q SWEEP=%q SHARDS=%q OUT=%q BOTS=%q\n' "$FIREMAZE" "$SWEEP" "$SHARDS" "$OUT" "$BOTS"
    cat
}

array=$(job <<'JOB' | sbatch --parsable --job-name=firemaze --array="0-$((SHARDS - 1))" --output="$OUT/logs/shard-%a.log" "$@"
threads=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
work=(batch)
[[ -z $BOTS ]] || work=(tournament "$BOTS")
exec "$FIREMAZE" "${work[@]}" --config "$SWEEP" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" \
    ${threads:+--threads "$threads"} --out "$OUT/shard-$SLURM_ARRAY_TASK_ID"
JOB
)

job <<'JOB' | sbatch --job-name=firemaze-merge --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes --output="$OUT/logs/merge.log" "$@"
folders=()
for ((shard = 0; shard < SHARDS; shard++)); do folders+=("$OUT/shard-$shard"); done
exec "$FIREMAZE" merge "${folders[@]}" --out "$OUT/merged"
JOB
