# shellcheck shell=bash

# shellcheck source=tests/conformance/checks.sh
source tests/conformance/checks.sh

GIVEN=$WORK/given

build_given_shim() {
  [ -d "${LIBTORCH:-}" ] || die "LIBTORCH must name a folder, and is '${LIBTORCH:-}'"
  "$ATENBIND" import --libtorch "$LIBTORCH" -o "$GIVEN/decls"
  "$ATENBIND" generate --no-config --decls "$GIVEN/decls" --target c -o "$GIVEN/out"
  install_shim "$GIVEN/out/c" "$GIVEN/shim" "${QUICK_BUILD[@]}"
}

given_shim_builds() { once given build_given_shim; }

given_conforms() {
  given_shim_builds
  export PKG_CONFIG_PATH=$GIVEN/shim/lib/pkgconfig
  use_toolchain c
  PACKAGE=$GIVEN/out/c PACKAGE_WORK=$GIVEN/c
  build_driver --decls "$GIVEN/decls"
  KIT=$GIVEN/kit conform --no-samples -- "$PACKAGE_WORK/driver" | sed 's/^[0-9]/# &/'
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
}
