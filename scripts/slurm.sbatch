#!/bin/sh
# Trains Sittuyin on four nodes: sbatch scripts/slurm.sbatch [MORE FLAGS OF kwet train]
# Submit it from a folder that every node can see, and again to resume. docs/cluster.md explains the settings.
#SBATCH --job-name=kwet
#SBATCH --nodes=4
#SBATCH --exclusive
#SBATCH --time=4:00:00
#SBATCH --output=kwet-%j.log
# kwet saves and stops on SIGTERM, which this sends a minute before the time is up.
#SBATCH --signal=B:TERM@60

exec "${KWET:-kwet}" train sittuyin --run runs/cluster --launcher slurm --minutes 235 \
    --set network.width=256 --set selfplay.simulations=800 --set selfplay.games_per_round=4000 \
    --set replay.window=2e6 --set generation.rounds=8 "$@"
