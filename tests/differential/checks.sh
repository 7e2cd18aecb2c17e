# shellcheck shell=bash

runtime_equals_python() {
  use_fixtures
  use_shim
  RUST_BACKTRACE=0 PYTHONPATH=tests/conversions "$PYTHON" tests/differential/compare.py \
    "$ATB_SHIM/lib/libatenbind.$SO" "$ATB_IR" "$FIXTURES" "$SCRATCH" "${SEED:-0}"
}
