# shellcheck shell=bash

EXTENSION=$WORK/extension

generate_subset() {
  local file target
  mkdir -p "$EXTENSION"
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
  install_small_shim "$EXTENSION/out/c" "$EXTENSION/shim"
}

use_subset() {
  use_libtorch
  once extension generate_subset
  export PKG_CONFIG_PATH=$EXTENSION/shim/lib/pkgconfig
}

left_out_parts_say_so() {
  use_subset
  printf '#include <atenbind.h>\n#include <stdio.h>\nint main(void) { puts(atb_load_script_module(0, "x", 0)->message); puts(atb_read_safetensors(0, 0, "x")->message); }\n' >"$SCRATCH/left_out.c"
  cc -I "$EXTENSION/shim/include" "$SCRATCH/left_out.c" -L "$EXTENSION/shim/lib" -latenbind "-Wl,-rpath,$EXTENSION/shim/lib" -o "$SCRATCH/left_out"
  [ "$("$SCRATCH/left_out" | grep -c -e -Dmodels=enabled -e -Dsafetensors=enabled)" -eq 2 ]
}

extension_runs() {
  use_fixtures
  use_subset
  PACKAGE=$EXTENSION/out/$TARGET PACKAGE_WORK=$EXTENSION/$TARGET
  mkdir -p "$PACKAGE_WORK"
  build_package "$PACKAGE" "$PACKAGE_WORK"
  run_program "$HERE/extension" extension "$WORK/native/libmyops.$SO" | diff - tests/extension/expected.txt
}

fixtures_compile() {
  local folder=$EXTENSION/fixtures/$TARGET
  use_subset
  mkdir -p "$folder/work"
  cat tests/golden/fixtures/{keywords,near_collisions,types,defaults,strings,trees}.yaml >"$folder/all.yaml"
  "$ATENBIND" generate --no-config --yaml "$folder/all.yaml" --target "$TARGET" -o "$folder"
  build_package "$folder/$TARGET" "$folder/work"
  # The shim's C++ needs operators that exist, but its C does not.
  [ "$TARGET" != c ] || cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -I "$folder/c/include" "$folder"/c/generated/*.c
}
