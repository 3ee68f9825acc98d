#!/bin/sh
# One task of a round of kwet, started in its order's folder.
# Arguments: PROGRAM ROUND, then for a job step the task of each rank.
program=$1 round=$2
shift 2
task=$SLURM_ARRAY_TASK_ID
if [ $# -gt 0 ]; then
    shift "$SLURM_PROCID"
    task=$1
fi
exec "$program" worker "${PWD%/*/*}" --round "$round" --task "$task" \
    --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" >>"task-$task.log" 2>&1
