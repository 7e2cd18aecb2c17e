# shellcheck shell=bash

CONFORMANCE=$WORK/conformance
# 1,677 are replayed on x86-64. Two of them, mkldnn_rnn_layer_backward and its out variant, are
# reached only where PyTorch picks oneDNN.
LEAST_REPLAYED=1675

# conform ARGUMENT...: the kit that atenbind installs, with LIBTORCH, and KIT as the folder of its builds.
conform() { "$ATENBIND" conform --libtorch "$LIBTORCH" -o "${KIT:-$CONFORMANCE}" "$@"; }

use_library() {
  use_libtorch
  CXXFLAGS=-Werror once conformance-library conform --no-samples
}

use_recording() {
  use_library
  once conformance-recording conform
}

samples_are_recorded() {
  use_recording
  echo "# $(wc -l <"$CONFORMANCE/unrun.txt") operators had no real run: ${CONFORMANCE#"$ROOT"/}/unrun.txt lists them"
}

# build_driver [FLAG]...: the flags choose the operators.
build_driver() {
  "$ATENBIND" generate --no-config --target "$HERE/conformance" -o "$PACKAGE_WORK" "$@"
  build_program "$PACKAGE_WORK/conformance" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/driver"
}

# all_conform LOG: the kit's output must count every operator, and enough replayed ones.
all_conform() {
  local count exact
  count=$(grep -c '^operator ' "libtorch-decls/$RELEASE/snapshot.txt")
  grep -q "^$count of $count operators" "$1" || die "not all of the $count operators were checked"
  exact=$(sed -n 's/ overloads replayed bit for bit.*//p' "$1")
  [ "${exact:-0}" -ge $LEAST_REPLAYED ] || die "at least $LEAST_REPLAYED operators must be replayed bit for bit"
  sed -n 's/^[0-9]/# &/p' "$1"
}

every_operator_conforms() {
  use_recording
  use_package
  build_driver --decls "$RELEASE"
  conform -- "$PACKAGE_WORK/driver" | tee "$SCRATCH/log"
  all_conform "$SCRATCH/log"
}

# fault_is_caught EXPECTED FILE EDIT: a copy of the C target with that edit must give a mismatch
# that says EXPECTED. Only the shim's front is rebuilt. With no edit, the copy must pass.
fault_is_caught() {
  local copy=$SCRATCH status=0 only=(--only add.Tensor --only any.dims --only max.dim)
  use_library
  use_shim
  mkdir -p "$copy/targets" "$copy/templates" "$copy/lib"
  cp -R targets/{c,shim} "$copy/targets"
  cp -R templates/c "$copy/templates"
  [ $# -eq 0 ] || sed -i.bak "$3" "$copy/$2"
  [ $# -eq 0 ] || ! cmp -s "$copy/$2"{,.bak} || die "the edit no longer applies to $2"
  "$ATENBIND" generate --no-config --target "$copy/targets/c" -o "$copy/out" "${only[@]}"
  "$ATENBIND" generate --no-config --target tests/targets/c/conformance -o "$copy" "${only[@]}"
  ln -s "$ATB_SHIM/lib/libatenbind_backend.$SO" "$copy/lib"
  cc -shared -fPIC -D_GNU_SOURCE "-DATB_BUILT_FOR=\"$RELEASE\"" '-DATB_LIBTORCH_ROOT=""' -I "$copy/out/c/include" \
    "$copy"/out/c/{front,generated}/*.c -o "$copy/lib/libatenbind.$SO" -ldl -pthread
  cc -I "$copy/out/c/include" "$copy"/conformance/*.c "$copy/lib/libatenbind.$SO" -o "$copy/driver"
  conform "${only[@]}" -- "$copy/driver" | tee "$copy/log" || status=$?
  if [ $# -eq 0 ]; then
    [ $status -eq 0 ]
    grep -q "^3 of 3 operators" "$copy/log"
  else
    [ $status -eq 1 ]
    grep -q "^MISMATCH $1" "$copy/log"
  fi
}

# shellcheck disable=SC2016 # these are edits to a template
seeded_fault() {
  local functions=templates/c/functions.c.tmpl
  case $1 in
    none) fault_is_caught ;;
    arguments_swapped) fault_is_caught "add.Tensor: argument self" $functions \
      's/^% for _, parameter in ipairs(fn.parameters) do/% local p = concat(fn.parameters); if fn.name == "add.Tensor" then p[1], p[2] = p[2], p[1] end; for _, parameter in ipairs(p) do/' ;;
    wrong_default) fault_is_caught "add.Tensor: argument alpha is 2, not 1" targets/c/spelling.lua \
      's/or value.text$/or value.text:gsub("^1$", "2")/' ;;
    none_as_empty) fault_is_caught 'any.dims: argument dim is \[\], not None' targets/shim/front/typed.h \
      's/== ATB_GIVEN ?/!= ATB_OMITTED ?/' ;;
    results_swapped) fault_is_caught "max.dim: result 0" $functions \
      's/^% local outputs = fn.outputs/&; if fn.name == "max.dim" then outputs = { outputs[2], outputs[1] } end/' ;;
    *) die "there is no fault '$1'" ;;
  esac
}

# A driver that says nothing, or stops early, has proved nothing.
an_idle_driver_fails() {
  local driver status
  use_library
  for driver in true false; do
    status=0
    conform --no-samples -- $driver || status=$?
    [ $status -eq 1 ]
  done
  status=0
  conform --only no_such_operator -- true 2>"$SCRATCH/said" || status=$?
  [ $status -eq 2 ]
  grep "matches no operator" "$SCRATCH/said"
}
