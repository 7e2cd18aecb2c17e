# shellcheck shell=bash
# each target's output for small fixtures (ACCEPT=1 takes the new output); needs no libtorch

run_suite() {
  local target
  for target in $(all_targets); do
    LOG_LINES=300 check "$target: golden files" tests/golden/run "$ATENBIND" "$target"
  done
}
