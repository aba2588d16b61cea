#!/usr/bin/env bash
# Runs a command beside a one-node Slurm, which it starts and stops.
#
#   tests/project/with_slurm.sh build/surefoot check -p build --slurm
#
# All of it runs in a new network namespace that has only a loopback device. The status is 77 if
# Slurm is not installed or namespaces are not allowed.
set -euo pipefail
PATH=$PATH:/usr/sbin

if [[ ${1-} != --inside ]]; then
  isolate=(unshare --net --uts)
  ((EUID == 0)) || isolate+=(--map-root-user)
  if ! type slurmctld slurmd sbatch munged ip >/dev/null ||
    ! "${isolate[@]}" ip link set lo up; then
    echo "Slurm cannot be run here." >&2
    exit 77
  fi
  exec "${isolate[@]}" bash "$0" --inside "$@"
fi
shift

hostname localhost
ip link set lo up
# Slurm asks getaddrinfo for configured addresses only, and 127.0.0.1 does not count as one.
ip address add 127.0.0.2/8 dev lo

home=$(mktemp -d)
daemons=()
stop() {
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$home"
}
trap stop EXIT

export SLURM_CONF=$home/slurm.conf
mkdir "$home/state" "$home/spool"
cat >"$SLURM_CONF" <<END
ClusterName=surefoot
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
END

await() {
  for _ in {1..300}; do
    "$@" && return
    sleep 0.1
  done
  tail -n 20 "$home"/*.log >&2
  exit 1
}
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

(umask 077 && head -c 64 /dev/urandom >"$home/munge.key")
chmod 711 "$home"
munged --foreground --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" --origin=127.0.0.1 \
  &>"$home/munge.log" &
daemons+=($!)
await test -S "$home/munge.socket"
slurmctld -D &>"$home/slurmctld.log" &
daemons+=($!)
slurmd -D -N localhost &>"$home/slurmd.log" &
daemons+=($!)
await is_idle

"$@"
