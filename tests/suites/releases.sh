# shellcheck shell=bash
# older releases (RELEASES, default 2.1.0 2.5.1 2.10.0): import, the shim, and one unchanged program

# shellcheck source=tests/suites/import.sh
source tests/suites/import.sh
# shellcheck source=tests/suites/conformance.sh
source tests/suites/conformance.sh

SMOKE_OPERATORS=(requires_grad_ matmul transpose detach sum select)

release_imports() {
  import_matches_libtorch "$FOLDER/decls"
  [ ! -d "libtorch-decls/$VERSION" ] || diff "$FOLDER/decls/snapshot.txt" "libtorch-decls/$VERSION/snapshot.txt"
  "$ATENBIND" generate --no-config --decls "$FOLDER/decls" -o "$FOLDER/out"
}

release_conforms() {
  build_native "$NATIVE" "libconformance.$SO"
  build_driver --decls "$FOLDER/decls"
  arguments_conform "$FOLDER/decls/registered.txt"
  sed 's/^/# /' "$PACKAGE_WORK/arguments.txt"
}

# smoke_runs FOLDER SOURCE_FLAG...: the subset that the program needs builds much faster.
smoke_runs() {
  local folder=$1 operator only=()
  shift
  for operator in "${SMOKE_OPERATORS[@]}"; do only+=(--only "$operator"); done
  PACKAGE=$folder/small/$TARGET PACKAGE_WORK=$folder/smoke-$TARGET
  mkdir -p "$PACKAGE_WORK"
  "$ATENBIND" generate --no-config "$@" --target "$TARGET" "${only[@]}" -o "$folder/small"
  build_package "$PACKAGE" "$PACKAGE_WORK"
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
}

test_smoke() { check "$VERSION: the unchanged $TARGET program" smoke_runs "$FOLDER" "$@"; }

test_c() {
  PACKAGE=$FOLDER/out/c PACKAGE_WORK=$FOLDER/c NATIVE=$FOLDER/native
  check "$VERSION: every operator's arguments and results, from C" release_conforms
}

# test_release VERSION [smoke]
test_release() (
  VERSION=$1 FOLDER=$WORK/releases/$1 LIBTORCH=$CACHE/libtorch-$1
  export PKG_CONFIG_PATH=$FOLDER/shim/lib/pkgconfig
  conda_install "libtorch-$1" "pytorch=$1=cpu_generic*"
  mkdir -p "$FOLDER"
  check "$1: import and generate" release_imports
  passed || return 0
  check "$1: the shim builds" install_shim "$FOLDER/out/c" "$FOLDER/shim" -Doptimization=0
  passed || return 0
  with_toolchain c test_c
  [ $# -eq 1 ] || each_target test_smoke --decls "$FOLDER/decls"
)

# The smoke program of the newest release, run on the oldest's shim and on the oldest's libtorch.
mismatches_name_both_releases() {
  local program=$WORK/releases/$RELEASE/smoke-c/smoke old=$WORK/releases/$1/shim/lib
  [ "$SO" = so ] || skip "this uses LD_LIBRARY_PATH"
  LD_LIBRARY_PATH=$old says "generated for libtorch $RELEASE .* the shim for libtorch $1" expect_failure "$program"
  LD_LIBRARY_PATH=$CACHE/libtorch-$1/lib says "built for libtorch $RELEASE, but .* libtorch $1" expect_failure "$program"
}

expect_failure() { ! "$@"; }

run_suite() {
  local release oldest='' smoke=smoke
  for release in ${RELEASES:-2.1.0 2.5.1 2.10.0}; do
    guarded test_release "$release" $smoke
    oldest=${oldest:-$release} smoke=
  done
  use_shim
  passed || return 0
  VERSION=$RELEASE FOLDER=$WORK/releases/$RELEASE each_target test_smoke
  [[ " $(all_targets | xargs) " != *" c "* ]] || check "a mismatch names both releases" mismatches_name_both_releases "$oldest"
}
