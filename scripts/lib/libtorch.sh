# shellcheck shell=bash
# Getting a libtorch, and building against it. Needs common.sh.

RELEASE=2.14.1

python_fits() {
  "$1" -c "import importlib.metadata as m, safetensors; assert m.version('torch').split('+')[0] == '$RELEASE'" 2>/dev/null
}

# Sets LIBTORCH and PYTHON to a prefix with the bundled release of PyTorch: the user's, if it fits.
# With ONLY_LIBTORCH set, no other may stand in for LIBTORCH, and the run ends as skipped.
use_libtorch() {
  local prefix variant=cpu_mkl need="a Python with PyTorch $RELEASE and safetensors"
  [ "$(uname -m)" = x86_64 ] || variant=cpu_generic
  [ -z "${ONLY_LIBTORCH:-}" ] || [ -d "${LIBTORCH:-}" ] || die "there is no folder '${LIBTORCH:-}'"
  for prefix in "${LIBTORCH:-}" "${CONDA_PREFIX:-}" "${VIRTUAL_ENV:-}" ""; do
    [ -n "$prefix" ] || continue
    prefix=${prefix%/lib/python3*/site-packages/torch*}
    python_fits "$prefix/bin/python" && break
    [ -z "${ONLY_LIBTORCH:-}" ] || skip "skipped: nothing was tested against $LIBTORCH, since this suite needs $need"
    say "not using $prefix: the tests need $need"
  done
  if [ -z "$prefix" ]; then
    conda_install "libtorch-$RELEASE" "pytorch=$RELEASE=$variant*" safetensors pyyaml
    prefix=$CACHE/libtorch-$RELEASE
  fi
  export PYTHON=$prefix/bin/python PYTHONDONTWRITEBYTECODE=1 LIBTORCH=$prefix
  # In a virtualenv, the headers are inside the package.
  [ -d "$prefix/include/ATen" ] ||
    LIBTORCH=$("$PYTHON" -c "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])")
  export OMP_NUM_THREADS=1 # several tests run at once
  unset LD_LIBRARY_PATH DYLD_LIBRARY_PATH
}

# install_shim PACKAGE PREFIX [OPTION]...: builds a generated shim against LIBTORCH.
install_shim() {
  local package=$1 prefix=$2
  shift 2
  apt_install "${SHIM_PACKAGES[@]}"
  quietly sh "$package/install.sh" "$LIBTORCH" "$prefix" -Dwerror=true "$@"
}

# build_native FOLDER TARGET...: builds the tests' own C++ against LIBTORCH.
build_native() {
  local folder=$1
  shift
  if [ "$(cat "$folder/.libtorch" 2>/dev/null)" != "$LIBTORCH" ]; then
    rm -rf "$folder"
    quietly meson setup "$folder" "$ROOT/tests/native" "-Dlibtorch=$LIBTORCH"
    printf '%s\n' "$LIBTORCH" >"$folder/.libtorch"
  fi
  quietly ninja -C "$folder" "$@"
}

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

# Builds the shim of out/, and points PKG_CONFIG_PATH at it. `passed` then tells if it built.
use_shim() {
  use_libtorch
  export PKG_CONFIG_PATH=$WORK/shim/lib/pkgconfig
  # shellcheck disable=SC2034 # `passed` reads it
  CHECK_STATUS=0
  [ -z "${SHIM_IS_BUILT:-}" ] || return 0
  say "building the shim against $LIBTORCH"
  check "the shim builds with warnings as errors" install_shim "$ROOT/out/c" "$WORK/shim" -Dsafetensors=enabled
  passed && SHIM_IS_BUILT=yes
}

# Sets PACKAGE and PACKAGE_WORK for the current target, and builds its package from out/.
use_package() {
  PACKAGE=$ROOT/out/$TARGET PACKAGE_WORK=$WORK/$TARGET
  mkdir -p "$PACKAGE_WORK"
  check "$TARGET: the package builds" build_package "$PACKAGE" "$PACKAGE_WORK"
}

# run_program SOURCE NAME ARGUMENT...: builds a program against PACKAGE, and runs it.
run_program() {
  local source=$1 program=$PACKAGE_WORK/$2
  shift 2
  build_program "$source" "$PACKAGE" "$PACKAGE_WORK" "$program" >&2
  "$program" "$@"
}
