# shellcheck shell=bash
# the generator's cmocka tests, plain and under AddressSanitizer and UBSan; needs no libtorch

# unit_tests FOLDER [OPTION]...
unit_tests() {
  local count
  [ -f "$1/build.ninja" ] || meson setup "$1" "$ROOT" "${@:2}"
  rm -f "$1/meson-logs/testlog.txt"
  UBSAN_OPTIONS=halt_on_error=1 meson test -C "$1" --suite unit --print-errorlogs
  count=$(grep -c '^\[ *OK \]' "$1/meson-logs/testlog.txt") || die "no test ran: $1 was set up without cmocka"
  echo "# $count tests"
}

run_suite() {
  check "unit tests" unit_tests "$BUILD"
  check "unit tests, under AddressSanitizer and UBSan" unit_tests "$WORK/sanitized" -Db_sanitize=address,undefined -Doptimization=0
}
