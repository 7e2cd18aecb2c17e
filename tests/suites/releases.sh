# shellcheck shell=bash
# out/c on other releases (RELEASES, default 2.1.0 2.5.1 2.10.0), and generating from each of them

# shellcheck source=tests/suites/import.sh
source tests/suites/import.sh
# shellcheck source=tests/suites/conformance.sh
source tests/suites/conformance.sh

SMOKE_OPERATORS=(requires_grad_ matmul transpose detach sum select)
# What the oldest release has and the newest lacks or declares otherwise: named tensors, for one.
OLD_OPERATORS=(rename '*.dimname' '*.Dimname' can_cast 'fbgemm_*' scaled_dot_product_attention stft pad_sequence set_)
LEAST_PERCENT=96

release_imports() {
  import_matches_libtorch "$FOLDER/decls"
  [ ! -d "libtorch-decls/$VERSION" ] || diff "$FOLDER/decls/snapshot.txt" "libtorch-decls/$VERSION/snapshot.txt"
  "$ATENBIND" generate --no-config --decls "$FOLDER/decls" -o "$FOLDER/out"
}

# The shim's own fallbacks never reach the dispatcher, so tests/releases/main.c checks them.
list_binding() {
  awk '/func:/ { name = $3 } /fallback: true/ { sub(/\(.*/, "(", name); print "operator " name }' \
    libtorch-decls/runtime.yaml >"$FOLDER/fallbacks.txt"
  echo "$RELEASE"
  grep -vFf "$FOLDER/fallbacks.txt" "libtorch-decls/$RELEASE/snapshot.txt" | sed -n 's/^operator //p'
}

release_conforms() {
  local working public
  build_native "$NATIVE" "libconformance.$SO"
  build_driver
  list_binding >"$FOLDER/binding.txt"
  drive adapted "$FOLDER/binding.txt" | sed '/^REFUSED/d'
  sed 's/^/# /' "$PACKAGE_WORK/adapted.txt"
  read -r working _ public _ <"$PACKAGE_WORK/adapted.txt"
  [ $((100 * working)) -ge $((LEAST_PERCENT * public)) ] || die "under $LEAST_PERCENT% of the public operators work"
}

availability_is_told() {
  sed '1d; s/(.*//' "$FOLDER/binding.txt" | run_program "$ROOT/tests/releases" availability >"$FOLDER/unavailable.txt"
  sed -n '/^REFUSED/p' "$PACKAGE_WORK/adapted.log" | diff - "$FOLDER/unavailable.txt"
}

# These cases need none of the probes, so any library will do for those.
allocator_works() {
  local name
  [ "$SO" = so ] || skip "this reads /proc"
  for name in counts gives_back budget; do run_program "$HERE/memory" memory libm.so.6 $name; done
}

test_c() {
  PACKAGE=$ROOT/out/c PACKAGE_WORK=$FOLDER/c NATIVE=$FOLDER/native
  mkdir -p "$PACKAGE_WORK"
  check "$VERSION: every operator has the right arguments and results, or is refused" release_conforms
  check "$VERSION: a program can tell which, and what is missing is an error" availability_is_told
  check "$VERSION: the allocator counts, and gives memory back" allocator_works
}

only() { printf -- '--only=%s\n' "$@"; }

# The subset that the program needs builds much faster, and runs on the whole shim.
smoke_runs() {
  local flags
  mapfile -t flags < <(only "${SMOKE_OPERATORS[@]}")
  PACKAGE=$FOLDER/small/$TARGET PACKAGE_WORK=$FOLDER/smoke-$TARGET
  mkdir -p "$PACKAGE_WORK"
  "$ATENBIND" generate --no-config --target "$TARGET" "${flags[@]}" -o "$FOLDER/small"
  build_package "$PACKAGE" "$PACKAGE_WORK"
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
}

test_smoke() { check "$VERSION: the unchanged $TARGET program" smoke_runs; }

own_shim_runs() {
  local flags own=$FOLDER/own
  mapfile -t flags < <(only "${SMOKE_OPERATORS[@]}" "${OLD_OPERATORS[@]}")
  "$ATENBIND" generate --no-config --decls "$FOLDER/decls" --target c "${flags[@]}" -o "$own"
  install_shim "$own/c" "$own/shim" -Doptimization=0 -Dsafetensors=disabled -Dmodels=disabled
  export PKG_CONFIG_PATH=$own/shim/lib/pkgconfig
  PACKAGE=$own/c PACKAGE_WORK=$own NATIVE=$FOLDER/native
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
  build_driver --decls "$FOLDER/decls" "${flags[@]}"
  sed -n 's/^    {"\([^"]*\)", call.*/\1(/p' "$own/conformance/adapters.c" |
    awk -F '(' 'NR == FNR { wanted[$1]; next } $1 in wanted' - "$FOLDER/decls/registered.txt" >"$own/operators.txt"
  grep -q Dimname "$own/operators.txt"
  arguments_conform "$own/operators.txt"
}

# The other way round: that shim's front, with its old schemas, before the newest release's backend.
own_binding_runs_on_a_later_release() {
  local own=$FOLDER/own
  [ "$SO" = so ] || skip "this uses LD_LIBRARY_PATH"
  mkdir -p "$own/later"
  ln -sf "$WORK/shim/lib/libatenbind_backend.so" "$own/later"
  cc -shared -fPIC -D_GNU_SOURCE "-DATB_BUILT_FOR=\"$RELEASE\"" '-DATB_LIBTORCH_ROOT=""' -I "$own/c/include" \
    "$own"/c/{front,generated}/*.c -o "$own/later/libatenbind.so" -ldl -pthread
  LIBTORCH=$NEWEST build_native "$WORK/native" libconformance.so
  echo "$RELEASE" | cat - "$own/operators.txt" >"$own/binding.txt"
  PACKAGE_WORK=$own NATIVE=$WORK/native LD_LIBRARY_PATH=$own/later drive adapted "$own/binding.txt"
  grep "^REFUSED rename$" "$own/adapted.log"
}

unknown_types_are_no_failed_build() {
  c++ -std=c++20 -fsyntax-only -I out/c/include -isystem "$LIBTORCH/include" \
    -isystem "$LIBTORCH/include/torch/csrc/api/include" tests/releases/future.cpp
}

# The newest release's program on the oldest's own shim, and the newest's shim on the oldest libtorch.
mismatches_name_both_releases() {
  local program=$FOLDER/smoke-c/smoke
  [ "$SO" = so ] || skip "this uses LD_LIBRARY_PATH"
  [ -x "$program" ] || skip "the C program was not built"
  LD_LIBRARY_PATH=$FOLDER/own/shim/lib says "generated for libtorch $RELEASE .* the shim for libtorch $VERSION" \
    expect_failure "$program"
  LD_LIBRARY_PATH=$WORK/shim/lib:$LIBTORCH/lib says "built for libtorch $RELEASE, but .* libtorch $VERSION" \
    expect_failure "$program"
}

expect_failure() { ! "$@"; }

test_own_shim() {
  check "$VERSION: a shim from its own declarations builds and runs" own_shim_runs
  check "$VERSION: its binding's calls adapt to $RELEASE" own_binding_runs_on_a_later_release
  check "a mismatch names both releases" mismatches_name_both_releases
}

test_oldest() {
  each_target test_smoke
  with_toolchain c test_own_shim
}

# test_release VERSION [oldest]
test_release() (
  VERSION=$1 FOLDER=$WORK/releases/$1 LIBTORCH=$CACHE/libtorch-$1
  export PKG_CONFIG_PATH=$FOLDER/shim/lib/pkgconfig
  conda_install "libtorch-$1" "pytorch=$1=cpu_generic*"
  mkdir -p "$FOLDER"
  check "$1: import and generate" release_imports
  check "$1: out/c builds, unedited" install_shim "$ROOT/out/c" "$FOLDER/shim" -Doptimization=0
  passed || return 0
  with_toolchain c test_c
  [ $# -eq 1 ] || test_oldest
)

run_suite() {
  local release first=oldest
  use_shim
  passed || return 0
  NEWEST=$LIBTORCH
  check "a later release's unknown types are no failed build" unknown_types_are_no_failed_build
  for release in ${RELEASES:-2.1.0 2.5.1 2.10.0}; do
    guarded test_release "$release" $first
    first=
  done
  VERSION=$RELEASE FOLDER=$WORK/releases/$RELEASE each_target test_smoke
}
