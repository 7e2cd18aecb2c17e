# shellcheck shell=bash
# SOAK_SECONDS (600) of training and serving in each language, after which it must hold no more

SOAK=$WORK/soak

stays_level() {
  [ -d /proc/self/fd ] || skip "this reads /proc"
  build_program "$HERE/memory-bench" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/memory-bench"
  "$PYTHON" tests/benchmarks/soak.py "${SOAK_SECONDS:-600}" "$PACKAGE_WORK/memory-bench" "$SOAK/model.pt"
}

soak() {
  use_package
  passed || return 0
  check_in "$HERE/memory-bench" "$TARGET: memory, threads, handles and descriptors stay level" stays_level
}

run_suite() {
  use_shim
  passed || return 0
  mkdir -p "$SOAK"
  check "PyTorch writes the model" "$PYTHON" tests/benchmarks/memory_works.py "$SOAK/model.pt" write
  passed || return 0
  each_target soak
}
