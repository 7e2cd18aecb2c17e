# shellcheck shell=bash
# Getting a libtorch, and building against it. Needs common.sh and checks.sh.

RELEASE=2.14.1

python_fits() {
  "$1" -c "import importlib.metadata as m, safetensors; assert m.version('torch').split('+')[0] == '$RELEASE'" 2>/dev/null
}

# Sets LIBTORCH and PYTHON to a prefix with the bundled release of PyTorch: the user's, if it fits.
# With ONLY_LIBTORCH set, no other may stand in for LIBTORCH, and the test ends as skipped.
use_libtorch() {
  local prefix variant=cpu_mkl need="a Python with PyTorch $RELEASE and safetensors"
  [ -z "${HAS_LIBTORCH:-}" ] || return 0
  HAS_LIBTORCH=yes
  [ "$(uname -m)" = x86_64 ] || variant=cpu_generic
  [ -z "${ONLY_LIBTORCH:-}" ] || [ -d "${LIBTORCH:-}" ] || die "there is no folder '${LIBTORCH:-}'"
  for prefix in "${LIBTORCH:-}" "${CONDA_PREFIX:-}" "${VIRTUAL_ENV:-}" ""; do
    [ -n "$prefix" ] || continue
    prefix=${prefix%/lib/python3*/site-packages/torch*}
    python_fits "$prefix/bin/python" && break
    [ -z "${ONLY_LIBTORCH:-}" ] || skip "nothing was tested against $LIBTORCH, since this suite needs $need"
    say "not using $prefix: the tests need $need"
  done
  if [ -z "$prefix" ]; then
    conda_install "libtorch-$RELEASE" "pytorch=$RELEASE=$variant*" safetensors pyyaml hypothesis
    prefix=$CACHE/libtorch-$RELEASE
  fi
  export PYTHON=$prefix/bin/python PYTHONDONTWRITEBYTECODE=1 LIBTORCH=$prefix
  # In a virtualenv, the headers are inside the package.
  [ -d "$prefix/include/ATen" ] ||
    LIBTORCH=$("$PYTHON" -c "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])")
  export OMP_NUM_THREADS=1 # several tests run at once
  unset LD_LIBRARY_PATH DYLD_LIBRARY_PATH
}

# For a shim whose speed does not matter. As one unit, it reads libtorch's headers once.
QUICK_BUILD=(-Doptimization=0 -Dunity=on -Dunity_size=100)

# install_shim PACKAGE PREFIX [OPTION]...: builds a generated shim against LIBTORCH. One such build
# keeps every core busy, and several would run out of memory.
install_shim() {
  apt_install "${SHIM_PACKAGES[@]}"
  locked shim quietly sh "$1/install.sh" "$LIBTORCH" "$2" -Dwerror=true "${@:3}"
}

# without_parts PACKAGE [PART]...: prints the options that leave out every other part of the shim.
without_parts() {
  local part
  sed -n "s/^option('\([a-z_]*\)', type: 'feature'.*/\1/p" "$1/meson_options.txt" | while read -r part; do
    [[ " ${*:2} " == *" $part "* ]] || echo "-D$part=disabled"
  done
}

# install_small_shim PACKAGE PREFIX [PART]...: with no optimisation, and only those parts.
install_small_shim() {
  # shellcheck disable=SC2046 # the options are words
  install_shim "$1" "$2" "${QUICK_BUILD[@]}" $(without_parts "$1" "${@:3}")
}

# backend_sources BACKEND: prints the sources of a backend that has every part.
backend_sources() { find "$1" -name '*.cpp' ! -name no_c10d.cpp | LC_ALL=C sort; }

# Meson cannot reach above a project, so the shim's search for a libtorch is copied into this one.
compile_native() {
  if [ "$(cat "$1/.libtorch" 2>/dev/null)" != "$LIBTORCH" ] || [ ! -d "$1/project" ]; then rm -rf "$1"; fi
  mkdir -p "$1/project"
  cp -Rp "$ROOT"/tests/native/* "$ROOT/targets/shim/libtorch" "$1/project"
  if [ ! -f "$1/.libtorch" ]; then
    quietly meson setup "$1" "$1/project" "-Dlibtorch=$LIBTORCH" "-Dtests=$ROOT/tests"
    printf '%s\n' "$LIBTORCH" >"$1/.libtorch"
  fi
  quietly ninja -C "$@"
}

# build_native FOLDER TARGET...: builds the tests' own C++ against LIBTORCH.
build_native() { locked native compile_native "$@"; }

# unless_done STAMP INPUTS COMMAND...: runs it unless it has succeeded with this libtorch, since
# anything in the folder INPUTS changed.
unless_done() {
  if is_fresh "$1" "$2" && [ "$(cat "$1")" = "$LIBTORCH" ]; then return; fi
  rm -f "$1"
  "${@:3}"
  printf '%s\n' "$LIBTORCH" >"$1"
}

# list_operators FILE: libtorch's own list of its schemas, which atenbind never reads.
list_operators() {
  sed -n 's/.*{"schema": "aten::\(.*\)", "dispatch".*/\1/p' "$LIBTORCH/include/ATen/RegistrationDeclarations.h" |
    sed 's/\\\(.\)/\1/g' | LC_ALL=C sort >"$1"
  [ -s "$1" ]
}

write_ir() { "$ATENBIND" ir --config "$ROOT/atenbind.yaml" >"$ATB_IR"; }

# Builds the shim of out/, unless ATB_SHIM is the prefix of one, and lets programs and Python find it.
use_shim() {
  use_libtorch
  if [ -z "${ATB_SHIM:-}" ]; then
    ATB_SHIM=$WORK/shim
    once shim install_shim "$ROOT/out/c" "$ATB_SHIM"
  fi
  ATB_SHIM=$(cd "$ATB_SHIM" && pwd) || exit
  export ATB_SHIM ATB_IR=$WORK/ir.json PKG_CONFIG_PATH=$ATB_SHIM/lib/pkgconfig PYTHONPATH=$ROOT/tests/shim
  once ir write_ir
}

# with_shim_python FILE ARGUMENT...
with_shim_python() {
  use_shim
  "$PYTHON" "$@"
}

make_fixtures() {
  TORCHINDUCTOR_CACHE_DIR=$WORK/inductor unless_done "$FIXTURES/done" "$ROOT/tests/reference" \
    "$PYTHON" "$ROOT/tests/reference/make_fixtures.py" "$FIXTURES"
}

make_extension() {
  build_native "$WORK/native" "libmyops.$SO"
  mkdir -p "$FIXTURES"
  cp "$WORK/native/libmyops.$SO" "$FIXTURES/libmyops.so"
}

# Sets FIXTURES to a folder with what PyTorch wrote, and the extension's library.
use_fixtures() {
  use_libtorch
  export FIXTURES=$WORK/fixtures
  once fixtures make_fixtures
  once myops make_extension
}

# Sets PACKAGE and PACKAGE_WORK for the current target. Build tools do not share a folder, so a
# language's tests take turns from here on: ask for all else first.
take_package() {
  use_shim
  [ "${PACKAGE_WORK:-}" != "$WORK/$TARGET" ] || return 0
  PACKAGE=$ROOT/out/$TARGET PACKAGE_WORK=$WORK/$TARGET
  mkdir -p "$PACKAGE_WORK"
  exec 8>"$WORK/locks/package-$TARGET"
  flock 8
  trap 'flock -u 8' EXIT # also where a server that a compiler left behind has the file open
}

# Also builds the package, from out/.
use_package() {
  take_package
  once "package-$TARGET" build_package "$PACKAGE" "$PACKAGE_WORK"
}

# run_program SOURCE NAME ARGUMENT...: builds a program against PACKAGE, and runs it.
run_program() {
  local source=$1 program=$PACKAGE_WORK/$2
  shift 2
  build_program "$source" "$PACKAGE" "$PACKAGE_WORK" "$program" >&2
  "$program" "$@"
}
