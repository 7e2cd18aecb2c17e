# shellcheck shell=bash

# shellcheck source=tests/import/checks.sh
source tests/import/checks.sh
# shellcheck source=tests/conformance/checks.sh
source tests/conformance/checks.sh

SMOKE_OPERATORS=(requires_grad_ matmul transpose detach sum select)
# What the oldest release has and the newest lacks or declares otherwise: named tensors, for one.
OLD_OPERATORS=(rename '*.dimname' '*.Dimname' can_cast 'fbgemm_*' scaled_dot_product_attention stft pad_sequence set_)
LEAST_PERCENT=96

# use_release VERSION: points LIBTORCH, the shim's place and the kit at that release.
use_release() {
  use_libtorch
  VERSION=$1 FOLDER=$WORK/releases/$1 LIBTORCH=$CACHE/libtorch-$1 KIT=$WORK/releases/$1/kit
  export PKG_CONFIG_PATH=$FOLDER/shim/lib/pkgconfig
  conda_install "libtorch-$1" "pytorch=$1=cpu_generic*"
  mkdir -p "$FOLDER"
}

import_release() {
  rm -rf "$FOLDER/decls"
  import_matches_libtorch "$FOLDER/decls"
  [ ! -d "libtorch-decls/$VERSION" ] || diff "$FOLDER/decls/snapshot.txt" "libtorch-decls/$VERSION/snapshot.txt"
  "$ATENBIND" generate --no-config --decls "$FOLDER/decls" -o "$FOLDER/out"
}

release_imports() {
  use_release "$1"
  once "import-$1" import_release
  grep '^# ' "$WORK/once/import-$1.log"
}

# The large parts take minutes, and a release between two that have built them shows little.
release_builds() {
  use_release "$1"
  case $1 in
    2.5.1) once "shim-$1" install_small_shim "$ROOT/out/c" "$FOLDER/shim" safetensors models ;;
    *) once "shim-$1" install_shim "$ROOT/out/c" "$FOLDER/shim" "${QUICK_BUILD[@]}" ;;
  esac
}

use_release_kit() { CXXFLAGS=-Werror once "kit-$VERSION" conform --no-samples; }

# adapts DRIVER KIT BINDING: the plan that `atenbind conform` does not offer. It leaves SCRATCH/adapted.log.
adapts() { ATB_CONFORMANCE=adapted:$3 "$1" "$2/atenbind-library/libconformance.so" | tee "$SCRATCH/adapted.log"; }

# The shim's own fallbacks never reach the dispatcher, so tests/releases/main.c checks them.
list_binding() {
  awk '/func:/ { name = $3 } /fallback: true/ { sub(/\(.*/, "(", name); print "operator " name }' \
    libtorch-decls/runtime.yaml >"$FOLDER/fallbacks.txt"
  echo "$RELEASE"
  grep -vFf "$FOLDER/fallbacks.txt" "libtorch-decls/$RELEASE/snapshot.txt" | sed -n 's/^operator //p'
}

operators_work_or_are_refused() {
  local working public
  build_driver
  list_binding >"$FOLDER/binding.txt"
  adapts "$PACKAGE_WORK/driver" "$KIT" "$FOLDER/binding.txt" | sed -e '/^REFUSED/d' -e 's/^[0-9]/# &/'
  read -r working _ public _ < <(tail -n 1 "$SCRATCH/adapted.log")
  [ $((100 * working)) -ge $((LEAST_PERCENT * public)) ] || die "under $LEAST_PERCENT% of the public operators work"
}

availability_is_told() {
  sed '1d; s/(.*//' "$FOLDER/binding.txt" | run_program "$ROOT/tests/releases" availability >"$FOLDER/unavailable.txt"
  sed -n '/^REFUSED/p' "$SCRATCH/adapted.log" | diff - "$FOLDER/unavailable.txt"
}

# These cases need none of the probes, so any library will do for those.
allocator_works() {
  local name
  [ "$SO" = so ] || skip "this reads /proc"
  for name in counts gives_back budget; do run_program "$HERE/memory" memory libm.so.6 $name; done
}

release_conforms() {
  release_builds "$1"
  use_release_kit
  use_toolchain c
  PACKAGE=$ROOT/out/c PACKAGE_WORK=$FOLDER/c
  mkdir -p "$PACKAGE_WORK"
  check "every operator has the right arguments and results, or is refused" operators_work_or_are_refused
  check "a program can tell which, and what is missing is an error" availability_is_told
  check "the allocator counts, and gives memory back" allocator_works
}

only() { printf -- '--only=%s\n' "$@"; }

# The subset that the program needs builds much faster, and runs on the whole shim.
build_smoke() {
  local flags
  mapfile -t flags < <(only "${SMOKE_OPERATORS[@]}")
  use_shim
  PACKAGE=$1/$TARGET PACKAGE_WORK=$1/work
  mkdir -p "$PACKAGE_WORK"
  "$ATENBIND" generate --no-config --target "$TARGET" "${flags[@]}" -o "$1"
  build_package "$PACKAGE" "$PACKAGE_WORK"
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
}

# one_program_runs_on_both OLDEST: it is built once, for the newest release.
one_program_runs_on_both() {
  build_smoke "$WORK/releases/smoke-$TARGET"
  [ "$SO" = so ] || skip "the run on $1 uses LD_LIBRARY_PATH"
  release_builds "$1"
  LD_LIBRARY_PATH=$FOLDER/shim/lib LD_DEBUG=libs LD_DEBUG_OUTPUT=$SCRATCH/loaded "$PACKAGE_WORK/smoke" |
    diff - tests/reference/smoke.txt
  grep -h "calling init: $LIBTORCH/.*/libtorch_cpu" "$SCRATCH"/loaded.*
}

own_shim_runs() {
  local flags own=$FOLDER/own
  mapfile -t flags < <(only "${SMOKE_OPERATORS[@]}" "${OLD_OPERATORS[@]}")
  "$ATENBIND" generate --no-config --decls "$FOLDER/decls" --target c "${flags[@]}" -o "$own"
  install_small_shim "$own/c" "$own/shim"
  export PKG_CONFIG_PATH=$own/shim/lib/pkgconfig
  PACKAGE=$own/c PACKAGE_WORK=$own
  run_program "$HERE/smoke" smoke | diff - tests/reference/smoke.txt
  build_driver --decls "$FOLDER/decls" "${flags[@]}"
  sed -n 's/^    {"\([^"]*\)", call.*/\1(/p' "$own/conformance/adapters.c" |
    awk -F '(' 'NR == FNR { wanted[$1]; next } $1 in wanted' - "$FOLDER/decls/registered.txt" >"$own/operators.txt"
  grep -q Dimname "$own/operators.txt"
  conform "${flags[@]}" -- "$own/driver"
}

# The other way round: that shim's front, with its old schemas, before the newest release's backend.
own_binding_runs_on_a_later_release() {
  local own=$FOLDER/own
  [ "$SO" = so ] || skip "this uses LD_LIBRARY_PATH"
  mkdir -p "$own/later"
  ln -sf "$ATB_SHIM/lib/libatenbind_backend.so" "$own/later"
  cc -shared -fPIC -D_GNU_SOURCE "-DATB_BUILT_FOR=\"$RELEASE\"" '-DATB_LIBTORCH_ROOT=""' -I "$own/c/include" \
    "$own"/c/{front,generated}/*.c -o "$own/later/libatenbind.so" -ldl -pthread
  echo "$RELEASE" | cat - "$own/operators.txt" >"$own/binding.txt"
  LD_LIBRARY_PATH=$own/later adapts "$own/driver" "$CONFORMANCE" "$own/binding.txt"
  grep "^REFUSED rename$" "$SCRATCH/adapted.log"
}

unknown_types_are_no_failed_build() {
  use_libtorch
  c++ -std=c++20 -fsyntax-only -I out/c/include -isystem "$LIBTORCH/include" \
    -isystem "$LIBTORCH/include/torch/csrc/api/include" tests/releases/future.cpp
}

# The newest release's program on the oldest's own shim, and the newest's shim on the oldest libtorch.
mismatches_name_both_releases() {
  local program=$SCRATCH/smoke/work/smoke
  [ "$SO" = so ] || skip "this uses LD_LIBRARY_PATH"
  LD_LIBRARY_PATH=$FOLDER/own/shim/lib says "generated for libtorch $RELEASE .* the shim for libtorch $VERSION" \
    expect_failure "$program"
  LD_LIBRARY_PATH=$ATB_SHIM/lib:$LIBTORCH/lib says "built for libtorch $RELEASE, but .* libtorch $VERSION" \
    expect_failure "$program"
}

expect_failure() { ! "$@"; }

# own_declarations_work OLDEST
own_declarations_work() {
  use_library
  use_toolchain c
  build_smoke "$SCRATCH/smoke"
  use_release "$1"
  once "import-$1" import_release
  use_release_kit
  check "a shim from its own declarations builds and runs" own_shim_runs
  check "its binding's calls adapt to $RELEASE" own_binding_runs_on_a_later_release
  check "a mismatch names both releases" mismatches_name_both_releases
}
