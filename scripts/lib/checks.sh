# shellcheck shell=bash
# What the bodies of tests and benchmarks share: folders, locks and toolchains. Needs common.sh.

WORK=$BUILD/test
# Tells this run from earlier ones. Meson's tests are given one that they all share.
RUN=${RUN:-$$ $(date)}

# locked NAME COMMAND...: runs the command while no other process holds the lock NAME.
locked() {
  mkdir -p "$WORK/locks"
  (
    flock 9 || exit
    # A server that a compiler leaves behind must not keep the lock.
    "${@:2}" 9>&-
  ) 9>"$WORK/locks/$1"
}

record_outcome() {
  [ "$(cat "$1.run" 2>/dev/null)" != "$RUN" ] || return 0
  set +e
  (
    set -e
    "${@:2}"
  ) >"$1.log" 2>&1
  echo $? >"$1.status"
  echo "$RUN" >"$1.run"
}

# once NAME COMMAND...: a step that tests share. The first to need it runs it, in a subshell, and
# the others wait. If it fails or is skipped, each of them ends the same way, with its output.
once() {
  local record=$WORK/once/$1 status
  mkdir -p "$WORK/once"
  locked "once-$1" record_outcome "$record" "${@:2}"
  status=$(cat "$record.status") || exit
  [ "$status" -ne 0 ] || return 0
  cat "$record.log" >&2
  [ "$status" -eq 77 ] || echo "error: the shared step '$1' failed" >&2
  exit "$status"
}

# check NAME COMMAND...: one step of a test, in a subshell. A step that is skipped lets the rest go on.
# Like any function, it must not be called in a condition, where bash ignores `set -e`.
check() (
  set +e
  (
    set -e
    "${@:2}"
  )
  status=$?
  case $status in
    0 | 77) ;;
    *) echo "error: this step failed: $1" >&2 && exit $status ;;
  esac
)

remove_outside() {
  local folder
  folder=$(readlink "$WORK/outside") || return 0
  [ ! -d "$folder" ] || { chmod -R u+w "$folder" && rm -rf "$folder"; }
  rm "$WORK/outside"
}

make_outside() {
  remove_outside
  ln -s "$(cd "$(mktemp -d)" && pwd -P)" "$WORK/outside"
}

# Sets OUTSIDE to the run's folder outside the checkout, where no tool finds the checkout's files.
use_outside() {
  once outside make_outside
  # shellcheck disable=SC2034 # the tests read it
  OUTSIDE=$(readlink "$WORK/outside")
}

# The targets that exist, or those that TARGETS names.
all_targets() {
  local file
  for file in "$ROOT"/targets/*/target.lua; do
    file=${file%/target.lua}
    [[ -n ${TARGETS:-} && " $TARGETS " != *" ${file##*/} "* ]] || echo "${file##*/}"
  done
}

# use_toolchain TARGET: sets TARGET and HERE, and reads that language's toolchain.sh.
use_toolchain() {
  export TARGET=$1 HERE=$ROOT/tests/targets/$1
  # shellcheck source=/dev/null
  source "$HERE/toolchain.sh"
  once "toolchain-$TARGET" toolchain_setup # this one installs, and the next one exports
  toolchain_setup
}

with_toolchain() {
  use_toolchain "$1"
  "${@:2}"
}

# each_target COMMAND...: for each language in turn, but for those whose compiler is missing.
each_target() {
  local target
  for target in $(all_targets); do
    check "$1, for $target" with_toolchain "$target" "$@"
    # shellcheck disable=SC2181 # a condition would turn `set -e` off
    [ $? -eq 0 ] || return 1
  done
}

# needs_folder FOLDER: skips the test for a language that has no such program.
needs_folder() { [ -d "$1" ] || skip "there is no ${1#"$ROOT"/}"; }

# says PATTERN COMMAND...
says() { "${@:2}" 2>&1 | grep "$1"; }

# doc_blocks PAGE HEADING LANGUAGE: the fenced blocks of that language in one section of a page.
doc_blocks() {
  awk -v heading="## $2" -v fence="\`\`\`$3" '
    /^## / { wanted = $0 == heading } /^```/ { inside = wanted && $0 == fence; next } inside' "$ROOT/$1" | grep .
}
