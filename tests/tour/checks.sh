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

the_page_shows_the_lines() {
  local page=docs/coming-from-pytorch.md
  python3 tests/tour/page.py >"$SCRATCH/page.md"
  [ -z "${ACCEPT:-}" ] || cp "$SCRATCH/page.md" "$page"
  diff "$page" "$SCRATCH/page.md" || die "$page is out of date: run ACCEPT=1 scripts/test tour"
  echo "# $(grep -c '^Python ' "$page") lines"
}
