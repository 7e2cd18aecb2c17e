# shellcheck shell=bash
# the libtorch that LIBTORCH names, of any release and with no Python: the shim, and every operator from C

# shellcheck source=tests/suites/conformance.sh
source tests/suites/conformance.sh

GIVEN=$WORK/given

given_shim_builds() {
  [ -d "${LIBTORCH:-}" ] || die "LIBTORCH must name a folder, and is '${LIBTORCH:-}'"
  "$ATENBIND" import --libtorch "$LIBTORCH" -o "$GIVEN/decls"
  "$ATENBIND" generate --no-config --decls "$GIVEN/decls" --target c -o "$GIVEN/out"
  install_shim "$GIVEN/out/c" "$GIVEN/shim" -Doptimization=0
}

given_conforms() {
  PACKAGE=$GIVEN/out/c PACKAGE_WORK=$GIVEN/c NATIVE=$GIVEN/native
  LIBTORCH=$(pkg-config --variable=libtorch atenbind)
  list_operators "$GIVEN/operators.txt"
  build_native "$NATIVE" "libconformance.$SO"
  build_driver --decls "$GIVEN/decls"
  arguments_conform "$GIVEN/operators.txt"
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
  sed 's/^/# /' "$PACKAGE_WORK/arguments.txt"
}

run_suite() {
  check "the shim builds against ${LIBTORCH:-LIBTORCH}" given_shim_builds
  passed || return 0
  PKG_CONFIG_PATH=$GIVEN/shim/lib/pkgconfig with_toolchain c check "every operator's arguments and results, from C" given_conforms
}
