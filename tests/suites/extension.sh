# shellcheck shell=bash
# a small binding with an extension's operator and other package names; the golden fixtures compile

EXTENSION=$WORK/extension

generate_subset() {
  local file target
  {
    echo "extensions: ['$ROOT/tests/extension/myops.yaml']"
    echo "only: ['myops::*', add.Tensor]"
    echo "settings:"
    for file in tests/targets/*/extension/settings.yaml; do
      target=${file#tests/targets/}
      echo "  ${target%%/*}:" && sed 's/^/    /' "$file"
    done
  } >"$EXTENSION/atenbind.yaml"
  "$ATENBIND" generate --config "$EXTENSION/atenbind.yaml"
  build_native "$WORK/native" "libmyops.$SO"
  install_shim "$EXTENSION/out/c" "$EXTENSION/shim" -Dsafetensors=disabled -Dmodels=disabled -Doptimization=0
}

left_out_parts_say_so() {
  printf '#include <atenbind.h>\n#include <stdio.h>\nint main(void) { puts(atb_load_script_module(0, "x", 0)->message); puts(atb_read_safetensors(0, 0, "x")->message); }\n' >"$EXTENSION/left_out.c"
  cc -I "$EXTENSION/shim/include" "$EXTENSION/left_out.c" -L "$EXTENSION/shim/lib" -latenbind "-Wl,-rpath,$EXTENSION/shim/lib" -o "$EXTENSION/left_out"
  [ "$("$EXTENSION/left_out" | grep -c -e -Dmodels=enabled -e -Dsafetensors=enabled)" -eq 2 ]
}

extension_runs() {
  PACKAGE=$EXTENSION/out/$TARGET PACKAGE_WORK=$EXTENSION/$TARGET
  mkdir -p "$PACKAGE_WORK"
  build_package "$PACKAGE" "$PACKAGE_WORK"
  run_program "$HERE/extension" extension "$WORK/native/libmyops.$SO" | diff - tests/extension/expected.txt
}

fixtures_compile() {
  local folder=$EXTENSION/fixtures/$TARGET
  mkdir -p "$folder/work"
  cat tests/golden/fixtures/{keywords,near_collisions,types,defaults,strings}.yaml >"$folder/all.yaml"
  "$ATENBIND" generate --no-config --yaml "$folder/all.yaml" --target "$TARGET" -o "$folder"
  build_package "$folder/$TARGET" "$folder/work"
  # The shim's C++ needs operators that exist, but its C does not.
  [ "$TARGET" != c ] || cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -I "$folder/c/include" "$folder"/c/generated/*.c
}

test_extension() {
  check "$TARGET: an extension's operator, in a renamed subset" extension_runs
  check "$TARGET: the golden fixtures compile" fixtures_compile
}

run_suite() {
  use_libtorch
  mkdir -p "$EXTENSION"
  check "a subset's shim builds, without safetensors and models" generate_subset
  passed || return 0
  check "the parts that were left out say so" left_out_parts_say_so
  PKG_CONFIG_PATH=$EXTENSION/shim/lib/pkgconfig each_target test_extension
}
