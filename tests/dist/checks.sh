# shellcheck shell=bash

# start_rank LANGUAGE: its example. Python's Gloo would listen on the address of the host's name, and
# its TCP store on every interface, so a job whose rank 0 is in Python meets at INIT_METHOD.
start_rank() {
  [ "$1" = python ] || exec "$SCRATCH/$1"
  GLOO_SOCKET_IFNAME=$([ "$(uname)" = Darwin ] && echo lo0 || echo lo) \
    exec "$PYTHON" tests/dist/parallel_twin.py "${INIT_METHOD:-env://}"
}

free_port() { "$PYTHON" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

# run_job LANGUAGE...: one rank in each, on loopback. Prints each rank's last line.
run_job() {
  local rank languages=("$@") processes=() status=0 port
  port=$(free_port)
  for rank in "${!languages[@]}"; do
    RANK=$rank WORLD_SIZE=$# MASTER_ADDR=127.0.0.1 MASTER_PORT=$port start_rank "${languages[rank]}" >"$SCRATCH/rank$rank" &
    processes+=($!)
  done
  for rank in "${!languages[@]}"; do
    wait "${processes[rank]}" || status=$?
    tail -n 1 "$SCRATCH/rank$rank"
  done
  return $status
}

record_pythons_checksum() {
  INIT_METHOD=file://$SCRATCH/store run_job python python >"$WORK/parallel-checksums"
  grep -q '^checksum [0-9]' "$WORK/parallel-checksums"
  # The example learns: a guess has a loss of 1.39.
  awk '/ loss / { loss = $NF } END { exit !(loss < 0.3) }' "$SCRATCH/rank0"
}

# The input must be what two ranks of DistributedDataParallel end with.
is_pythons() { diff - "$WORK/parallel-checksums"; }

# Leaves the script SCRATCH/TARGET, which starts the example in its toolchain's environment.
build_example() {
  needs_folder "examples/$TARGET/parallel"
  use_package
  once "parallel-$TARGET" build_program "$ROOT/examples/$TARGET/parallel" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/parallel"
  printf '#!/usr/bin/env bash\n%s\nexec %q\n' "$(declare -p DOTNET_ROOT PKG_CONFIG_PATH 2>/dev/null)" "$PACKAGE_WORK/parallel" >"$SCRATCH/$TARGET"
  chmod +x "$SCRATCH/$TARGET"
}

prepare_job() {
  build_example
  once parallel-checksums record_pythons_checksum
}

needs_namespaces() {
  local reason
  has ip || apt_install iproute2
  reason=$(unshare -rn ip link set lo up 2>&1) || skip "no network namespace can be made here: $reason"
}

# torchrun's store listens on every interface, so it gets a network with nothing else on it.
isolated_torchrun() {
  unshare -rn sh -c 'ip link set lo up && exec "$@"' - \
    "$PYTHON" -m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port 29500 "$@"
}

two_ranks_have_pythons_checksum() {
  prepare_job
  run_job "$TARGET" "$TARGET" | is_pythons
}

torchrun_starts_the_ranks() {
  needs_namespaces
  prepare_job
  isolated_torchrun --no-python "$SCRATCH/$TARGET" | grep '^checksum' | is_pythons
}

two_machines_train_together() {
  local reason
  needs_namespaces
  reason=$(unshare -rn ip link add name here type veth peer name there 2>&1) || skip "no veth pair can be made here: $reason"
  prepare_job
  unshare -rn bash tests/dist/two_machines.sh "$SCRATCH/$TARGET" | grep '^checksum' | is_pythons
}

three_languages_train_together() {
  local language
  for language in go fsharp; do
    all_targets | grep -qw $language || skip "TARGETS leaves out $language"
    (use_toolchain $language && build_example)
  done
  use_shim
  run_job go fsharp python | uniq -c | tee "$SCRATCH/counts"
  grep -q '^ *3 checksum [0-9]' "$SCRATCH/counts"
}

torchrun_restarts_from_the_checkpoint() {
  needs_namespaces
  use_shim
  isolated_torchrun --max-restarts 1 tests/dist/resumable.py "$SCRATCH/checkpoint.pt" | sort |
    diff - <(printf 'rank %s went on from epoch 2\n' 0 1)
}

a_python_rank_of_another_release_does_no_harm() {
  needs_namespaces
  use_shim
  conda_install "libtorch-$1" "pytorch=$1=cpu_generic*"
  unshare -rn sh -c 'ip link set lo up && exec "$@"' - "$PYTHON" tests/dist/other_release.py "$CACHE/libtorch-$1/bin/python"
}
