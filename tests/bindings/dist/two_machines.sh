#!/usr/bin/env bash
# Runs two ranks of a program, each in a network of its own, joined by a veth pair.
# usage, in a new network namespace: two_machines.sh PROGRAM
set -euo pipefail

export WORLD_SIZE=2 MASTER_ADDR=192.0.2.1 MASTER_PORT=29500

# set_up INTERFACE ADDRESS
set_up() {
  ip link set lo up
  ip address add "$2/24" dev "$1"
  ip link set "$1" up
}

if [ "${2:-}" = second ]; then
  ip link add name there type veth peer name here netns "$PPID"
  set_up there 192.0.2.2
  RANK=1 exec "$1"
fi

unshare -n bash "$0" "$1" second &
until ip link show here >/dev/null 2>&1; do
  kill -0 $!
  sleep 0.05
done
set_up here $MASTER_ADDR
RANK=0 "$1"
wait $!
