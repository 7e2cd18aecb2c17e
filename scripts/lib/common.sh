# shellcheck shell=bash
# What every script needs: where things are, how to speak, and how to install.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${ATENBIND_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/atenbind}
BUILD=${ATENBIND_BUILD:-$ROOT/build}
ATENBIND=$BUILD/atenbind
export ATENBIND_BUILD=$BUILD ATENBIND_CACHE=$CACHE

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# Runs a command while no other script is installing.
alone() {
  mkdir -p "$CACHE"
  if has flock; then
    (flock 9 && "$@") 9>"$CACHE/.lock"
  else
    "$@"
  fi
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

apt_missing() {
  local package
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"
  done
}

apt_get() {
  as_root apt-get update -qq &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Homebrew's name for a Debian package, or nothing where Apple's tools have it.
brew_name() {
  case $1 in
    ninja-build) echo ninja ;;
    pkg-config) echo pkgconf ;;
    libyaml-dev) echo libyaml ;;
    libclang-dev | clang-tidy) echo llvm ;;
    liblua5.4-dev) echo lua ;;
    libcmocka-dev) echo cmocka ;;
    nlohmann-json3-dev) echo nlohmann-json ;;
    libdeflate-dev) echo libdeflate ;;
    libjpeg-dev) echo jpeg-turbo ;;
    libpng-dev) echo libpng ;;
    lua-check) echo luacheck ;;
    util-linux) echo flock ;;
    meson | cmake | ghc | cabal-install | clang-format | shellcheck) echo "$1" ;;
  esac
}

# apt_install PACKAGE...: installs those of Debian's packages that are missing.
apt_install() {
  local package missing=()
  if [ -n "${OFFLINE_TOOLS:-}" ]; then
    return 0
  elif has dpkg-query; then
    for package in $(apt_missing "$@"); do missing+=("$package"); done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "installing from Debian: ${missing[*]}"
    alone apt_get "${missing[@]}" || die "could not install ${missing[*]}"
  elif has brew; then
    for package; do
      package=$(brew_name "$package")
      [ -z "$package" ] || brew list --versions "$package" >/dev/null || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "installing from Homebrew: ${missing[*]}"
    alone brew install "${missing[@]}" || die "could not install ${missing[*]}"
  else
    say "no apt or Homebrew here; assuming that you have what Debian calls: $*"
  fi
}

conda_create() {
  local prefix=$1 tool
  shift
  [ "$(cat "$prefix/.atenbind-specs" 2>/dev/null)" != "$*" ] || return 0
  for tool in micromamba mamba conda; do has $tool && break; done
  has "$tool" || die "installing $* needs micromamba, mamba or conda; install one of them"
  say "installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  "$tool" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return
  printf '%s\n' "$*" >"$prefix/.atenbind-specs"
}

# conda_install NAME SPEC...: makes $CACHE/NAME an environment with those packages, once.
conda_install() {
  local name=$1
  shift
  [ "$(cat "$CACHE/$name/.atenbind-specs" 2>/dev/null)" != "$*" ] || return 0
  alone conda_create "$CACHE/$name" "$@" || die "could not install $*"
}

# quietly COMMAND...: shows a command's output only if it fails.
quietly() {
  local output status=0
  output=$("$@" 2>&1) || status=$?
  [ $status -eq 0 ] || printf '%s\n' "$output" >&2
  return $status
}

GENERATOR_PACKAGES=(gcc g++ meson ninja-build pkg-config libyaml-dev libclang-dev liblua5.4-dev libcmocka-dev)
# What a whole shim needs besides a libtorch.
# shellcheck disable=SC2034 # the scripts that source this read it
SHIM_PACKAGES=(gcc g++ meson ninja-build pkg-config nlohmann-json3-dev zlib1g-dev libdeflate-dev libjpeg-dev libpng-dev)

build_generator() {
  apt_install "${GENERATOR_PACKAGES[@]}"
  [ -x "$ATENBIND" ] || say "building the generator"
  [ -f "$BUILD/build.ninja" ] || quietly meson setup "$BUILD" "$ROOT" || die "meson setup failed"
  quietly meson compile -C "$BUILD" atenbind:executable || die "the generator did not build"
}

# Takes the generator, pytest and the libraries from a folder that scripts/offline-tools has filled.
use_offline_tools() {
  local tools wheel
  tools=$(cd "$OFFLINE_TOOLS" && pwd) || die "OFFLINE_TOOLS must name a folder from scripts/offline-tools"
  export PYTHON=${CUDA_PYTHON:-python3} PYTHONDONTWRITEBYTECODE=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTEST_PLUGINS=xdist.plugin
  export PATH=$tools/bin:$PATH CPATH=$tools/include LIBRARY_PATH=$tools/lib PKG_CONFIG_LIBDIR=$tools/lib/pkgconfig
  export LD_LIBRARY_PATH=$tools/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} PYTHONPATH=$BUILD/offline-packages
  export OFFLINE_TOOLS=$tools ATENBIND_DATA=$ROOT TARGETS=c
  for wheel in "$tools"/wheels/*.whl; do "$PYTHON" -m zipfile -e "$wheel" "$PYTHONPATH"; done
  cp "$tools/bin/atenbind" "$ATENBIND"
}

# Sets PYTHON to one with pytest. The tests that need PyTorch start its Python themselves.
use_pytest() {
  conda_install pytest python=3.12 pytest=9 pytest-xdist=3
  export PYTHON=$CACHE/pytest/bin/python PYTHONDONTWRITEBYTECODE=1
  unset MALLOC_PERTURB_ # meson's: it would touch pages that the tests of memory count
}
