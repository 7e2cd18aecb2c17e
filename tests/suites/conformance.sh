# shellcheck shell=bash
# every operator's arguments and results, and PyTorch's own samples, in each language

CONFORMANCE=$WORK/conformance
# 1,677 are replayed on x86-64. Two of them, mkldnn_rnn_layer_backward and its out variant, are
# reached only where PyTorch picks oneDNN.
LEAST_REPLAYED=1675

record() {
  list_operators "$CONFORMANCE/operators.txt"
  unless_done "$CONFORMANCE/recorded" tests/conformance \
    "$PYTHON" tests/conformance/record.py "$CONFORMANCE"/{operators.txt,recording.bin,unrun.txt}
  echo "# $(wc -l <"$CONFORMANCE/unrun.txt") operators had no real run: ${CONFORMANCE#"$ROOT"/}/unrun.txt lists them"
}

# build_driver [FLAG]...: the flags choose the operators.
build_driver() {
  "$ATENBIND" generate --no-config --target "$HERE/conformance" -o "$PACKAGE_WORK" "$@"
  build_program "$PACKAGE_WORK/conformance" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/driver"
}

# drive PLAN FILE: leaves the driver's last line in PACKAGE_WORK/PLAN.txt.
drive() {
  local status=0
  ATB_CONFORMANCE=$1:$2 "$PACKAGE_WORK/driver" "${NATIVE:-$WORK/native}/libconformance.$SO" >"$PACKAGE_WORK/$1.log" || status=$?
  cat "$PACKAGE_WORK/$1.log"
  tail -n 1 "$PACKAGE_WORK/$1.log" >"$PACKAGE_WORK/$1.txt"
  return $status
}

# arguments_conform OPERATORS
arguments_conform() {
  local count
  count=$(($(wc -l <"$1")))
  drive arguments "$1" && grep -q "^$count of $count " "$PACKAGE_WORK/arguments.txt"
}

replay_conforms() {
  local exact by_shape recorded
  drive replay "$CONFORMANCE/recording.bin"
  read -r exact _ _ _ _ _ by_shape _ <"$PACKAGE_WORK/replay.txt"
  recorded=$(($(wc -l <"$CONFORMANCE/operators.txt") - $(wc -l <"$CONFORMANCE/unrun.txt")))
  [ $((exact + by_shape)) -eq $recorded ] || die "$recorded operators were recorded, and not all were replayed"
  [ "$exact" -ge $LEAST_REPLAYED ] || die "at least $LEAST_REPLAYED operators must be replayed bit for bit"
}

test_conformance() {
  use_package
  passed || return 0
  check "$TARGET: the conformance driver builds" build_driver
  passed || return 0
  check "$TARGET: arguments and results" arguments_conform "$CONFORMANCE/operators.txt"
  check "$TARGET: PyTorch's samples" replay_conforms
}

# fault_is_caught EXPECTED FILE EDIT: a copy of the C target with that edit must give a mismatch
# that says EXPECTED. Only the shim's front is rebuilt. With no edit, the copy must pass.
fault_is_caught() {
  local copy=$CONFORMANCE/fault only=(--only add.Tensor --only any.dims --only max.dim)
  rm -rf "$copy"
  mkdir -p "$copy/targets" "$copy/templates" "$copy/lib"
  cp -R targets/c "$copy/targets"
  cp -R templates/c "$copy/templates"
  [ $# -eq 0 ] || sed -i.bak "$3" "$copy/$2"
  "$ATENBIND" generate --no-config --target "$copy/targets/c" -o "$copy/out" "${only[@]}"
  "$ATENBIND" generate --no-config --target tests/targets/c/conformance -o "$copy" "${only[@]}"
  ln -s "$WORK/shim/lib/libatenbind_backend.$SO" "$copy/lib"
  cc -shared -fPIC -D_GNU_SOURCE "-DATB_BUILT_FOR=\"$RELEASE\"" '-DATB_LIBTORCH_ROOT=""' -I "$copy/out/c/include" \
    "$copy"/out/c/{front,generated}/*.c -o "$copy/lib/libatenbind.$SO" -ldl -pthread
  cc -I "$copy/out/c/include" "$copy"/conformance/*.c "$copy/lib/libatenbind.$SO" -o "$copy/driver"
  grep -E '^(add\.Tensor|any\.dims|max\.dim)\(' "$CONFORMANCE/operators.txt" >"$copy/operators.txt"
  PACKAGE_WORK=$copy
  if [ $# -eq 0 ]; then
    arguments_conform "$copy/operators.txt"
  else
    ! arguments_conform "$copy/operators.txt" && grep "^MISMATCH $1" "$copy/arguments.log"
  fi
}

test_faults() {
  local functions=templates/c/functions.c.tmpl
  check "seeded faults: an unchanged copy of a target passes" fault_is_caught
  # shellcheck disable=SC2016 # these are edits to a template
  check "seeded faults: two arguments swapped" fault_is_caught "add.Tensor: argument self" $functions \
    's/^% for _, parameter in ipairs(fn.parameters) do/% local p = concat(fn.parameters); if fn.name == "add.Tensor" then p[1], p[2] = p[2], p[1] end; for _, parameter in ipairs(p) do/'
  check "seeded faults: a wrong default" fault_is_caught "add.Tensor: argument alpha is 2, not 1" targets/c/spelling.lua \
    's/or value.text$/or value.text:gsub("^1$", "2")/'
  check "seeded faults: None sent as empty" fault_is_caught 'any.dims: argument dim is \[\], not None' targets/c/runtime/front/typed.h \
    's/== ATB_GIVEN ?/!= ATB_OMITTED ?/'
  check "seeded faults: two results swapped" fault_is_caught "max.dim: result 0" $functions \
    's/^% local outputs = c.outputs(fn)/&; if fn.name == "max.dim" then outputs = { outputs[2], outputs[1] } end/'
}

print_table() {
  local target
  for target in $(all_targets); do
    [ -f "$WORK/$target/arguments.txt" ] || continue
    printf '\n%s\n  arguments  %s\n  replay     %s\n' "$target" "$(cat "$WORK/$target/arguments.txt")" "$(cat "$WORK/$target/replay.txt")"
  done
  echo
}

run_suite() {
  use_shim
  passed || return 0
  mkdir -p "$CONFORMANCE"
  rm -f "$WORK"/*/{arguments,replay}.txt
  check "PyTorch's samples are recorded" record &
  check "the conformance library builds" build_native "$WORK/native" "libconformance.$SO"
  wait
  each_target test_conformance
  test_faults
  print_table
}
