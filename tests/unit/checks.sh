# shellcheck shell=bash

under_sanitizers() {
  local folder=$WORK/sanitized count
  [ -f "$folder/build.ninja" ] || meson setup "$folder" "$ROOT" -Db_sanitize=address,undefined -Doptimization=0
  rm -f "$folder"/meson-logs/testlog*.txt
  UBSAN_OPTIONS=halt_on_error=1 meson test -C "$folder" --suite unit --print-errorlogs
  count=$(cat "$folder"/meson-logs/testlog*.txt | grep -c '^\[ *OK \]') || die "no test ran: $folder was set up without cmocka"
  echo "# $count tests"
}
