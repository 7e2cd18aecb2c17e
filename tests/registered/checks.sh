# shellcheck shell=bash

REGISTERED=$WORK/registered
LEAST_BOUND=488

reference() { "$PYTHON" tests/registered/reference.py "$@"; }

# Python's list is the longer one: it has what Python code registers. To share the builds, these
# bindings also have the object type of tally.yaml.
bind_all() {
  rm -rf "$REGISTERED/data"
  mkdir -p "$REGISTERED/data"
  cp -Rp libtorch-decls targets templates "$REGISTERED/data"
  cp tests/registered/tally.yaml "$REGISTERED/data/libtorch-decls/runtime"
  cp tests/registered/tally.h "$REGISTERED/data/targets/shim/backend/functions"
  export ATENBIND_DATA=$REGISTERED/data
  reference schemas >"$REGISTERED/all.yaml"
  "$ATENBIND" generate --no-config --keep-going --yaml "$REGISTERED/all.yaml" --only '*::*' -o "$REGISTERED/out" \
    >"$REGISTERED/generate.log" 2>&1 || { cat "$REGISTERED/generate.log" && return 1; }
  install_small_shim "$REGISTERED/out/c" "$REGISTERED/shim" weights
  reference write-layer "$REGISTERED/layer.pt"
}

all_compile_and_a_quantized_layer_runs() {
  local bound total name
  use_libtorch
  once registered bind_all
  total=$(wc -l <"$REGISTERED/all.yaml")
  bound=$(sed -n "s/^\([0-9]*\) operators in .*/\1/p" "$REGISTERED/generate.log")
  [ "$bound" -ge $LEAST_BOUND ] || die "only $bound of $total are bound: $(cat "$REGISTERED/generate.log")"
  if grep "leaves out" "$REGISTERED/generate.log"; then die "a target lacks a feature"; fi
  sed -n 's/.*operators skipped ([0-9]*): //p' "$REGISTERED/generate.log" | tr -s ', ' '\n' | while read -r name; do
    grep -qF "\`${name#*::}\`" docs/extensions.md || die "docs/extensions.md does not say why $name is left out"
  done
  export PKG_CONFIG_PATH=$REGISTERED/shim/lib/pkgconfig
  PACKAGE=$REGISTERED/out/$TARGET PACKAGE_WORK=$REGISTERED/$TARGET
  mkdir -p "$PACKAGE_WORK"
  build_package "$PACKAGE" "$PACKAGE_WORK"
  run_program "$HERE/registered" registered "$REGISTERED/layer.pt" "$SCRATCH/results.pt"
  reference judge-layer "$REGISTERED/layer.pt" "$SCRATCH/results.pt"
  echo "# $bound of $total registered schemas compile"
}

# The test above compiles it in each language.
a_new_object_type_needs_no_line_in_a_target() {
  local target
  use_libtorch
  once registered bind_all
  for target in $(all_targets); do
    grep -rqiE 'raise_?by' "$REGISTERED/out/$target" --exclude-dir=backend || die "$target lacks the method"
  done
  ATENBIND_DATA=$REGISTERED/data "$ATENBIND" ir --no-config >"$SCRATCH/ir.json"
  ATB_SHIM=$REGISTERED/shim ATB_IR=$SCRATCH/ir.json PYTHONPATH=tests/shim "$PYTHON" -c 'from support import shim
tally = shim.call("new_tally", 4)
assert [shim.call("tally_raise_by", tally, *step) for step in ([], [10])] == [5, 15]'
}

schemas_lists_what_is_registered() {
  use_libtorch
  build_native "$WORK/native" "libmyops.$SO"
  "$ATENBIND" schemas --libtorch "$LIBTORCH" --library "$WORK/native/libmyops.$SO" myops quantized static_runtime >"$SCRATCH/some.yaml"
  diff <(sed -n 's/^\(# \)\{0,1\}- func/- func/p' "$SCRATCH/some.yaml" | grep -v myops::) \
    <(reference schemas | grep -E "'(quantized|static_runtime)::")
  grep "myops::scale(Tensor x" "$SCRATCH/some.yaml"
  grep -A 1 "^# Left out: two arguments are named 'posinf'" "$SCRATCH/some.yaml" | grep -c "^# - func.*clamp_nan_to_num"
  "$ATENBIND" ir --no-config --yaml "$SCRATCH/some.yaml" --only 'quantized::*' >/dev/null
  if "$ATENBIND" schemas --libtorch "$LIBTORCH" --library nowhere.so 2>"$SCRATCH/said"; then return 1; fi
  grep "nowhere.so: error: there is no such library" "$SCRATCH/said"
}

# conda-forge builds torchvision for an earlier PyTorch, so this has a libtorch of its own.
torchvision_runs() {
  local library
  conda_install torchvision "torchvision=0.28.0=cpu*"
  LIBTORCH=$CACHE/torchvision PYTHON=$CACHE/torchvision/bin/python
  library=$("$PYTHON" -c 'import importlib.util as u; print(u.find_spec("torchvision").submodule_search_locations[0])')
  "$ATENBIND" schemas --libtorch "$LIBTORCH" --library "$library/_C.$SO" >"$SCRATCH/torchvision.yaml"
  if grep "^# Left out" "$SCRATCH/torchvision.yaml"; then return 1; fi
  "$ATENBIND" generate --no-config --yaml "$SCRATCH/torchvision.yaml" --only '*::*' --target c -o "$SCRATCH/out"
  install_small_shim "$SCRATCH/out/c" "$SCRATCH/shim" weights
  cc -std=c11 -Wall -Wextra -Werror -I "$SCRATCH/shim/include" tests/registered/vision.c -o "$SCRATCH/vision" \
    -L "$SCRATCH/shim/lib" -latenbind "-Wl,-rpath,$SCRATCH/shim/lib"
  reference write-boxes "$SCRATCH/boxes.pt"
  "$SCRATCH/vision" "$library/_C.$SO" "$SCRATCH/boxes.pt" "$SCRATCH/results.pt"
  reference judge-boxes "$SCRATCH/boxes.pt" "$SCRATCH/results.pt"
  echo "# torchvision's $(grep -c '^- func' "$SCRATCH/torchvision.yaml") schemas are bound; nms and roi_align have Python's bits"
}
