#!/usr/bin/env bash
# Runs a command beside a real Slurm cluster of two nodes, n1 and n2, in the partitions "debug" and
# "secret", which is hidden. Needs root. `as_user COMMAND` runs as someone from whom that is hidden.
# Everything lives in namespaces of its own, where there is only loopback, and ends with the command.
set -euo pipefail
if [ $$ != 1 ]; then
    exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
fi
PATH=$PATH:/usr/sbin:/sbin
hostname localhost
ip link set lo up
# Without a second address, the resolver decides that there is no IPv4.
ip address add 127.0.0.2/8 dev lo

home=$PWD/slurm
mkdir -p "$home"/{state,n1,n2}
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/%n.pid
SlurmdSpoolDir=$home/%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName=n1 NodeAddr=127.0.0.1 Port=7001 CPUs=2
NodeName=n2 NodeAddr=127.0.0.1 Port=7002 CPUs=2
PartitionName=debug Nodes=n1,n2 Default=YES
PartitionName=secret Nodes=n1,n2 Hidden=YES
MaxArraySize=20
CONF

# await COMMAND: fails after a minute.
await() {
    for _ in $(seq 600); do
        eval "$1" && return
        sleep 0.1
    done
    echo "still false: $1" >&2
    tail "$home"/*.log >&2
    return 1
}
as_user() { setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"; }
export -f await as_user
export home

(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" &>"$home/munged.log" &
await '[ -S "$home/munge.socket" ]'
slurmctld -D &>"$home/slurmctld.log" &
for node in n1 n2; do
    slurmd -D -N $node &>"$home/$node.log" &
done
await '[ "$(sinfo --noheader --states=idle --format=%D)" = 2 ]'
"$@"
