# shellcheck shell=bash
# each language's cases, examples and documented programs, against a real libtorch

export FIXTURES=$WORK/fixtures

make_fixtures() {
  TORCHINDUCTOR_CACHE_DIR=$WORK/inductor unless_done "$FIXTURES/done" tests/reference \
    "$PYTHON" tests/reference/make_fixtures.py "$FIXTURES"
}

make_extension() {
  build_native "$WORK/native" "libmyops.$SO"
  mkdir -p "$FIXTURES"
  cp "$WORK/native/libmyops.$SO" "$FIXTURES/libmyops.so"
}

cases_pass() {
  rm -f "$PACKAGE_WORK/written.safetensors"
  run_program "$HERE/cases" cases "$FIXTURES" "$PACKAGE_WORK" | tee "$PACKAGE_WORK/cases.txt"
  sed -n 's/^cases: /# /p' "$PACKAGE_WORK/cases.txt"
  "$PYTHON" tests/reference/judge.py safetensors "$FIXTURES" <"$PACKAGE_WORK/written.safetensors"
}

# example_passes NAME ARGUMENT...
example_passes() {
  run_program "$ROOT/examples/$TARGET/$1" "$@" | "$PYTHON" tests/reference/judge.py "$1" "$FIXTURES"
}

record_conversions() {
  unless_done "$WORK/conversions/done" tests/conversions "$PYTHON" tests/conversions/record.py "$WORK/conversions"
}

conversions_agree() {
  run_program "$HERE/conversions" conversions "$WORK/conversions/tensors.pt" |
    "$PYTHON" tests/conversions/judge.py "$TARGET" "$WORK/conversions"
}

smoke_passes() { run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt; }

# A line `<!-- tested: FILE -->` marks a program, and the fenced block after it is its output.
documented_programs_run() {
  local folder=$PACKAGE_WORK/documented program
  is_fresh "$folder" "docs/$TARGET.md" || rm -rf "$folder"
  [ -d "$folder" ] || awk -v folder="$folder" '
    /^<!-- tested: / { place = folder "/" ++count; system("mkdir -p \"" place "\""); queue[1] = place "/" $3; queue[2] = place ".txt"; at = 1 }
    /^```/ { inside = !inside; if (!inside && at) at = (at + 1) % 3; next }
    inside && at { print > queue[at] }' "docs/$TARGET.md"
  [ -d "$folder" ] || die "docs/$TARGET.md marks no program as tested"
  for program in "$folder"/*/; do
    program=${program%/}
    run_program "$program" "documented${program##*/}" | diff - "$program.txt"
  done
}

test_binding() {
  use_package
  passed || return 0
  check "$TARGET: the cases" cases_pass
  check "$TARGET: the smoke program" smoke_passes
  check_in "$HERE/conversions" "$TARGET: host conversions equal Python's" conversions_agree
  check "$TARGET: the programs of docs/$TARGET.md" documented_programs_run
  check_in "examples/$TARGET/lstm" "$TARGET: the LSTM example learns" example_passes lstm "$ROOT/examples/text.txt" 150
  check_in "examples/$TARGET/attention" "$TARGET: the attention example equals PyTorch" \
    example_passes attention "$FIXTURES/attention.safetensors"
  check_in "examples/$TARGET/serve" "$TARGET: the serving example" example_passes serve "$FIXTURES/model.pt2"
  extra_checks "$PACKAGE" "$PACKAGE_WORK"
}

use_fixtures() {
  check "PyTorch writes the fixtures" make_fixtures &
  check "the extension library builds" make_extension
  wait
}

run_suite() {
  use_shim
  passed || return 0
  use_fixtures
  check "Python converts the awkward tensors" record_conversions
  each_target test_binding
}
