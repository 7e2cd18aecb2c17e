# shellcheck shell=bash
# each target's output for small fixtures (ACCEPT=1 takes the new output); needs no libtorch

run_suite() {
  local target name="golden files"
  [ -z "${ACCEPT:-}" ] || name="golden files are written anew, and not compared"
  for target in $(all_targets); do
    LOG_LINES=300 check "$target: $name" tests/golden/run "$ATENBIND" "$target"
  done
}
