# shellcheck shell=bash

BACKEND=targets/shim/backend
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
  "$ATENBIND" generate --no-config --target c --yaml tests/extension/myops.yaml --yaml tests/registered/linted.yaml -o "$SCRATCH"
  on_sources '^(targets/shim|tests/targets/c|tests/releases|tests/registered)/.*\.c$' -P 2 -I '{}' clang-tidy --quiet '{}' -- -std=gnu11 -I "$SCRATCH/c/include" \
    -D_GNU_SOURCE '-DATB_BUILT_FOR="0"' '-DATB_LIBTORCH_ROOT=""'
}

tidy_cpp() {
  use_linters
  use_libtorch
  apt_install "${SHIM_PACKAGES[@]}"
  clang-tidy --quiet --config-file=.clang-tidy "$1" -- -std=c++20 -I. -Itargets/shim -Iout/c/include \
    -DUSE_C10D_GLOO "-I$BACKEND/parts/dist/stand_ins" \
    -isystem "$LIBTORCH/include" -isystem "$LIBTORCH/include/torch/csrc/api/include"
}

# Parsing libtorch's headers takes most of the time, so the files named on the input are read as one.
tidy_together() {
  # Each program's main gets a name of its own.
  awk '{ printf "#undef main\n#define main main%d\n#include \"%s\" // NOLINT\n", NR, $0 }' >"$SCRATCH/unit.cpp"
  [ -s "$SCRATCH/unit.cpp" ] || die "there is no file to lint"
  tidy_cpp "$SCRATCH/unit.cpp"
}

tidy_backend() { { backend_sources $BACKEND && printf '%s\n' targets/common/*.cpp; } | tidy_together; }

# includes FOLDER PATTERN: prints each line in the folder that includes a header whose path matches.
includes() { grep -rnE "^#include [\"<]($2)" "$BACKEND/$1" || true; }

layers_depend_one_way() {
  local found
  found=$(
    includes memory '(\.\./)+(core|functions|parts)/'
    includes core '(\.\./)+(functions|parts)/'
    includes functions '(\.\./)+parts/'
    includes . 'torch/csrc/jit/|torch/script' | grep -v /parts/models/ || true
    includes . '.*\.cpp"'
  )
  [ -z "$found" ] || die "the backend's README rules these out: $found"
  [ -n "$(includes parts '(\.\./)+functions/')" ] || die "this check finds no includes at all"
}

tidy_tests() { on_sources '^(targets/conformance|tests)/.*\.cpp$' printf '%s\n' | tidy_together; }

lint_language() {
  take_package
  lint_sources "$PACKAGE_WORK"
}
