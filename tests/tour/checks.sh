# shellcheck shell=bash

ORIGINALS=$WORK/tour

run_originals() {
  mkdir -p "$ORIGINALS"
  cd "$ORIGINALS" || return
  unless_done "$ORIGINALS/done" "$ROOT/tests/tour" "$PYTHON" "$ROOT/tests/tour/record.py"
}

use_originals() {
  use_libtorch
  once tour run_originals
}

basics_match_python() {
  needs_folder "examples/$TARGET/basics"
  use_originals
  use_package
  run_program "$ROOT/examples/$TARGET/basics" basics | diff - "$ORIGINALS/basics.txt"
}

lines_match_python() {
  needs_folder "$HERE/lines"
  use_originals
  use_package
  cd "$SCRATCH" || return # the program writes model.pt
  run_program "$HERE/lines" lines | "$PYTHON" "$ROOT/tests/tour/judge.py" "$ORIGINALS/lines.txt"
}
