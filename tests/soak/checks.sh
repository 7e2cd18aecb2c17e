# shellcheck shell=bash

stays_level() {
  needs_folder "$HERE/memory-bench"
  [ -d /proc/self/fd ] || skip "this reads /proc"
  use_package
  "$PYTHON" tests/benchmarks/memory_works.py "$SCRATCH/model.pt" write
  build_program "$HERE/memory-bench" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/memory-bench"
  "$PYTHON" tests/benchmarks/soak.py "${SOAK_SECONDS:-600}" "$PACKAGE_WORK/memory-bench" "$SCRATCH/model.pt"
}
