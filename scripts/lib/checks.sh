# shellcheck shell=bash
# Running checks, counting them, and doing that for each target. Needs common.sh.

for name in ${TARGETS:-}; do
  [ -f "$ROOT/targets/$name/target.lua" ] || die "TARGETS names '$name', which is not in targets/"
done

WORK=$BUILD/test
mkdir -p "$WORK"
TALLY=$(mktemp "$WORK/tally.XXXXXX")

# check NAME COMMAND...: runs the command in a subshell under `set -e`, and prints the verdict.
# Status 77 means skipped, for the reason on its last line.
# Lines of its output that start with "# " are shown even if it passes.
# CHECK_STATUS is left as its status, so that a caller can drop what depends on it.
check() {
  local name=$1 log start=$SECONDS errexit=+e
  shift
  log=$(mktemp "$WORK/log.XXXXXX")
  [[ $- != *e* ]] || errexit=-e
  set +e
  # Inside a condition bash ignores `set -e`, and a check could then pass over a failed step.
  (
    set -e
    false
    exit 0
  )
  [ $? -eq 1 ] || set -- report_setup "check was called inside a condition" 1
  (
    set -e
    "$@"
  ) >"$log" 2>&1 </dev/null
  CHECK_STATUS=$?
  set "$errexit"
  if [ $CHECK_STATUS -eq 77 ] && [ -z "$(tail -n 1 "$log")" ]; then
    echo "a skip must say why" >>"$log"
    CHECK_STATUS=1
  fi
  case $CHECK_STATUS in
    0) echo passed >>"$TALLY" && printf 'ok       %s (%ss)\n%s' "$name" $((SECONDS - start)) "$(sed -n 's/^\(# \|==> \)/         /p' "$log")" | awk 1 ;;
    77) echo skipped >>"$TALLY" && printf 'skipped  %s: %s\n' "$name" "$(tail -n 1 "$log")" ;;
    *) echo failed >>"$TALLY" && printf 'FAILED   %s (status %s)\n%s\n' "$name" "$CHECK_STATUS" "$(tail -n "${LOG_LINES:-60}" "$log" | sed 's/^/    /')" ;;
  esac
  rm -f "$log"
}

passed() { [ "$CHECK_STATUS" -eq 0 ]; }

# check_in FOLDER NAME COMMAND...: a check that is skipped where the target has no such folder.
check_in() {
  if [ -d "$1" ]; then check "${@:2}"; else check "$2" skip "there is no ${1#"$ROOT"/}"; fi
}

# Prints the closing line. Fails if any check did or none ran, and gives 77 if all were skipped.
summarise() {
  local passes failures skips
  passes=$(grep -c passed "$TALLY") failures=$(grep -c failed "$TALLY") skips=$(grep -c skipped "$TALLY")
  rm -f "$TALLY"
  echo "$passes passed, $failures failed, $skips skipped"
  [ "$failures" -eq 0 ] && [ $((passes + skips)) -gt 0 ] || return 1
  [ "$passes" -gt 0 ] || return 77
}

# The targets that exist, or those that TARGETS names.
all_targets() {
  local file
  for file in "$ROOT"/targets/*/target.lua; do
    file=${file%/target.lua}
    [[ -n ${TARGETS:-} && " $TARGETS " != *" ${file##*/} "* ]] || echo "${file##*/}"
  done
}

# with_toolchain TARGET COMMAND...: runs the command in a subshell that has the target's
# toolchain.sh, TARGET and HERE. A toolchain that is missing counts as one skipped check.
with_toolchain() (
  export TARGET=$1 HERE=$ROOT/tests/targets/$1
  shift
  local reason status
  # shellcheck source=/dev/null
  reason=$(source "$HERE/toolchain.sh" && set -e && toolchain_setup)
  status=$?
  if [ $status -ne 0 ]; then
    check "$TARGET: everything that needs its compiler" report_setup "$reason" $status
    return
  fi
  # shellcheck source=/dev/null
  source "$HERE/toolchain.sh"
  toolchain_setup
  "$@"
)

report_setup() {
  echo "$1"
  return "$2"
}

# A step that dies outside any check must still fail the run.
guarded() {
  (
    "$@"
    exit 0
  )
  local status=$?
  [ $status -eq 0 ] || check "$*" report_setup "it stopped early" $status
}

# each_target COMMAND...: with_toolchain for every target, JOBS at a time.
each_target() {
  local target
  for target in $(all_targets); do
    while [ "$(jobs -rp | wc -l)" -ge "${JOBS:-2}" ]; do sleep 0.5; done
    guarded with_toolchain "$target" "$@" &
  done
  wait
}

# doc_blocks PAGE HEADING LANGUAGE: the fenced blocks of that language in one section of a page.
doc_blocks() {
  awk -v heading="## $2" -v fence="\`\`\`$3" '
    /^## / { wanted = $0 == heading } /^```/ { inside = wanted && $0 == fence; next } inside' "$ROOT/$1" | grep .
}
