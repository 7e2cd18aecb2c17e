# shellcheck shell=bash

cases_pass() {
  use_fixtures
  use_package
  rm -f "$PACKAGE_WORK/written.safetensors"
  run_cases "$PACKAGE" "$PACKAGE_WORK" "$FIXTURES"
  "$PYTHON" tests/reference/judge.py safetensors "$FIXTURES" <"$PACKAGE_WORK/written.safetensors"
}

example_passes() {
  local arguments
  needs_folder "examples/$TARGET/$1"
  use_fixtures
  use_package
  case $1 in
    lstm) arguments=("$ROOT/examples/text.txt" 150) ;;
    attention) arguments=("$FIXTURES/attention.safetensors") ;;
    serve) arguments=("$FIXTURES/model.pt2") ;;
  esac
  run_program "$ROOT/examples/$TARGET/$1" "$1" "${arguments[@]}" | "$PYTHON" tests/reference/judge.py "$1" "$FIXTURES"
}

record_conversions() {
  unless_done "$WORK/conversions/done" tests/conversions "$PYTHON" tests/conversions/record.py "$WORK/conversions"
}

conversions_agree() {
  needs_folder "$HERE/conversions"
  use_libtorch
  once conversions record_conversions
  use_package
  run_program "$HERE/conversions" conversions "$WORK/conversions/tensors.pt" |
    "$PYTHON" tests/conversions/judge.py "$TARGET" "$WORK/conversions"
}

smoke_passes() {
  use_package
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
}

# The programs of every page that are in this language. tests/manual/blocks.py says how they are marked.
documented_programs_run() {
  use_package
  local folder=$PACKAGE_WORK/documented program
  grep -q '^<!-- tested: ' "docs/$TARGET.md" || die "docs/$TARGET.md marks no program as tested"
  "$PYTHON" tests/manual/blocks.py extract "$TARGET" "$folder"
  for program in "$folder"/*/; do
    program=${program%/}
    run_program "$program" "documented_${program##*/}" | diff - "$program.txt"
  done
}

# own_check NAME: one of those that the toolchain's extra_checks makes.
own_check() {
  local wanted=$1 found=()
  use_fixtures
  use_package
  # shellcheck disable=SC2317 # extra_checks calls it
  check() { [ "$1" != "$wanted" ] || found=("${@:2}"); }
  extra_checks "$PACKAGE" "$PACKAGE_WORK"
  # shellcheck source=scripts/lib/checks.sh
  source scripts/lib/checks.sh # for the real `check`
  [ ${#found[@]} -gt 0 ] || die "$HERE/toolchain.sh has no check '$wanted'"
  "${found[@]}"
}
