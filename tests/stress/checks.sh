# shellcheck shell=bash
# Each language has the program `stress SEED FOLDER`, whose tasks run at once and keep changing thread.
#
# The served model is an Embedding and a Linear of width 128. In version k, every weight is k, so an
# answer is 128 k² throughout, and any mix of the versions 1, 2 and 3 gives another number.
#
# | Task     | Does                                                     | Requires                          |
# |----------|----------------------------------------------------------|-----------------------------------|
# | 3 serve  | runs the model without gradients, until the rest end     | one version's answer, no graph    |
# | 2 hook   | adds a hook, takes a gradient, and removes the hook      | one version's, or a Runtime error |
# | reload   | loads a version, from memory or from a file              | a bounded wait                    |
# | move     | moves the model to float32 or float64                    | a bounded wait                    |
# | save     | saves the model, and loads that into another             | one version's answer              |
# | collect  | runs the collector                                       |                                   |
# | 2 train  | trains a copy of a seeded model, into FOLDER/trainedN.pt | Python's bits: see judge.py       |
#
# SEED chooses other weights, versions and pauses.

run_seeds() {
  local seed folder=$PACKAGE_WORK/stress-files
  for seed in ${SEED:-1 2 3}; do
    rm -rf "$folder"
    mkdir "$folder"
    timeout 600 "$@" "$seed" "$folder" || die "with the seed $seed, the status is $?"
    "$PYTHON" tests/stress/judge.py "$seed" "$folder"
  done
}

survives() {
  needs_folder "$HERE/stress"
  use_package
  build_program "$HERE/stress" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/stress"
  run_seeds "$PACKAGE_WORK/stress"
}

# The shim and the program are instrumented, and libtorch is not. So this sees races on the shim's own
# data, and not those inside a kernel. The checks of the values cover those.
has_no_races() {
  local prefix=$WORK/stress-sanitized first=()
  use_libtorch
  # shellcheck disable=SC2046 # the options are words
  install_shim "$ROOT/out/c" "$prefix" -Db_sanitize=thread -Db_lundef=false -Dcpp_args=-Wno-tsan "${QUICK_BUILD[@]}" $(without_parts "$ROOT/out/c" nn weights safetensors)
  PACKAGE_WORK=$prefix
  [ ! -f "$LIBTORCH/lib/libstdc++.so.6" ] || first=("-Wl,--no-as-needed" "$LIBTORCH/lib/libstdc++.so.6" "-Wl,--allow-shlib-undefined,-rpath,$LIBTORCH/lib")
  PKG_CONFIG_PATH=$prefix/lib/pkgconfig build_program "$HERE/stress" "$ROOT/out/c" "$prefix" "$prefix/stress" -g -fsanitize=thread ${first[@]+"${first[@]}"}
  # GCC 12's sanitizer cannot cope with the widest random addresses of newer kernels.
  run_seeds env TSAN_OPTIONS="halt_on_error=1 suppressions=$ROOT/tests/stress/races.txt" setarch -R "$prefix/stress"
}
