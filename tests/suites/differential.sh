# shellcheck shell=bash
# the runtime's own functions against Python, on awkward tensors (SEED chooses the sample)

# shellcheck source=tests/suites/bindings.sh
source tests/suites/bindings.sh

runtime_equals_python() {
  "$ATENBIND" ir >"$WORK/ir.json"
  RUST_BACKTRACE=0 PYTHONPATH=tests/conversions "$PYTHON" tests/differential/compare.py \
    "$WORK/shim/lib/libatenbind.$SO" "$WORK/ir.json" "$FIXTURES" "$WORK" "${SEED:-0}"
}

run_suite() {
  use_shim
  passed || return 0
  check "PyTorch writes the fixtures" make_fixtures
  check "every runtime function that takes a tensor agrees with Python" runtime_equals_python
}
