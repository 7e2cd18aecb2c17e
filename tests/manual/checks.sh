# shellcheck shell=bash

BLOCKS=$ROOT/tests/manual/blocks.py

every_block_has_a_test() { python3 "$BLOCKS" check; }

# refused PHRASE LINE...: a page of those lines fails the check, which says so.
refused() {
  local output
  printf '%s\n' "${@:2}" >docs/page.md
  if output=$(python3 "$BLOCKS" check 2>&1); then die "this page passed: ${*:2}"; fi
  [[ $output == "docs/page.md:1: "*"$1"* ]] || die "expected '$1', and got: $output"
}

untested_blocks_are_found() {
  local fence='```' from='<!-- from: examples/go/main.go -->'
  cd "$SCRATCH" || return
  mkdir -p docs examples/go tests/targets/go
  touch examples/README.md
  printf '\t%s\n' 'one()' 'two()' 'three()' | tee examples/go/main.go >elsewhere.go
  printf '%s\n' "$from" "${fence}go" 'one()' '' 'three()' "$fence" >docs/page.md
  python3 "$BLOCKS" check | diff - <(echo "# 0 programs and 1 fragments")
  refused "no test runs this" "${fence}go" 'one()' "$fence"
  refused "lacks this line" "$from" "${fence}go" 'four()' "$fence"
  refused "has it earlier: one()" "$from" "${fence}go" 'two()' 'one()' "$fence"
  refused "is no file in" '<!-- from: elsewhere.go -->' "${fence}go" 'one()' "$fence"
  refused "this program's output" '<!-- tested: main.go -->' "${fence}go" 'one()' "$fence"
  refused "must be one of go" '<!-- tested: main.go -->' "${fence}golang" 'one()' "$fence"
}

# The pages that hold for every language take their fragments from this program.
shared_fragments_run() {
  use_package
  cd "$SCRATCH" || return
  WORLD_SIZE=1 run_program "$HERE/manual" manual | diff - "$HERE/manual/output.txt"
}

# The guide must name each flag of a frame, and each function, that the ABI has.
the_guide_covers_the_abi() {
  local name names header=targets/shim/include/atenbind/abi.h
  names=$(sed -n '/^\/\/\/ The flags of an atb_frame/,/^};/s/^ *\(ATB_[A-Z_]*\) = .*/\1/p; s/^ATB_API [^(]*\(atb_[a-z_]*\)(.*/\1/p' $header)
  [ "$(wc -l <<<"$names")" -gt 30 ] || die "too few names were found in $header: $names"
  for name in $names; do
    grep -qw "$name" docs/abi.md docs/adding-a-target.md || die "neither docs/abi.md nor docs/adding-a-target.md names $name"
  done
}
