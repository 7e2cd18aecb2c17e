# shellcheck shell=bash

C_FILES='\.(c|h|cpp)$'

# on_sources PATTERN COMMAND...: the command gets the hand-written files that match.
on_sources() {
  git ls-files --cached --others --exclude-standard -- . ':!out' ':!tests/compat/[0-9]*' | grep -E "$1" | tr '\n' '\0' | xargs -0 "${@:2}"
}

use_linters() {
  apt_install clang-format clang-tidy lua-check shellcheck
  has ruff || { conda_install ruff ruff && PATH=$CACHE/ruff/bin:$PATH; }
}

format_sources() {
  use_linters
  on_sources "$C_FILES" clang-format -i
  on_sources '\.py$' ruff format --quiet
}

lint() {
  use_linters
  case $1 in
    clang_format) on_sources "$C_FILES" clang-format --dry-run --Werror ;;
    luacheck) on_sources '\.lua$' luacheck --quiet --no-color ;;
    shellcheck) on_sources '\.(sh|bash)$|^(scripts/[a-z]*|\.ci/run|tests/golden/run|tests/harness/[a-z]*)$' shellcheck -x ;;
    ruff_check) on_sources '\.py$' ruff check --quiet ;;
    ruff_format) on_sources '\.py$' ruff format --quiet --diff ;;
    *) die "there is no linter '$1'" ;;
  esac
}

tidy_generator() {
  use_linters
  on_sources '^(generator|tests/(unit|benchmarks))/.*\.c$' -P 2 -n 8 clang-tidy --quiet -p "$BUILD"
  on_sources '^tests/fuzz/.*\.c$' -I '{}' clang-tidy --quiet '{}' -- -isystem "$(pkg-config --variable=includedir lua5.4)/lua5.4" -Igenerator -D_XOPEN_SOURCE=700 '-DSOURCE_ROOT=""'
}

tidy_c_programs() {
  use_linters
  "$ATENBIND" generate --no-config --target c --yaml tests/extension/myops.yaml -o "$SCRATCH"
  on_sources '^(targets/c|tests/targets/c|tests/releases)/.*\.c$' -P 2 -I '{}' clang-tidy --quiet '{}' -- -std=gnu11 -I "$SCRATCH/c/include" \
    -D_GNU_SOURCE '-DATB_BUILT_FOR="0"' '-DATB_LIBTORCH_ROOT=""'
}

# Parsing libtorch's headers takes most of the time, so the files named on the input are read as one.
tidy_together() {
  use_linters
  use_libtorch
  apt_install "${SHIM_PACKAGES[@]}"
  # Each program's main gets a name of its own.
  awk '{ printf "#undef main\n#define main main%d\n#include \"%s\" // NOLINT\n", NR, $0 }' >"$SCRATCH/unit.cpp"
  clang-tidy --quiet --config-file=.clang-tidy "$SCRATCH/unit.cpp" -- -std=c++20 -I. -Itargets/c/runtime -Iout/c/include \
    -isystem "$LIBTORCH/include" -isystem "$LIBTORCH/include/torch/csrc/api/include"
}

# tidy_unit NAME: the files that units/NAME.cpp includes, or for `rest` those that no unit does.
tidy_unit() {
  local backend=targets/c/runtime/backend
  if [ "$1" = rest ]; then
    outside_units $backend
  else
    sed -n "s|^#include \"\.\./\(.*\.cpp\)\".*|$backend/\1|p" "$backend/units/$1.cpp"
  fi >"$SCRATCH/files"
  [ -s "$SCRATCH/files" ] || die "the unit $1 includes no source"
  tidy_together <"$SCRATCH/files"
}

tidy_tests() {
  on_sources '^(conformance|tests)/.*\.cpp$' printf '%s\n' >"$SCRATCH/files"
  tidy_together <"$SCRATCH/files"
}

lint_language() {
  take_package
  lint_sources "$PACKAGE_WORK"
}
