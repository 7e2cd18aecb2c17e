#!/bin/sh
# Builds the shim against a libtorch and installs it. Needs meson and a C++ compiler.
#
#   sh install.sh LIBTORCH [PREFIX] [MESON OPTION]...
#
# PREFIX defaults to ~/.local. The build stays in PREFIX/.atenbind-build, so a rerun is quick.
set -eu

if [ $# -eq 0 ] || [ ! -d "$1" ]; then
  echo "usage: sh $0 LIBTORCH [PREFIX] [MESON OPTION]...  (LIBTORCH is a folder)" >&2
  exit 2
fi
source=$(cd "$(dirname "$0")" && pwd)
libtorch=$(cd "$1" && pwd)
shift
prefix=$HOME/.local
case ${1:--} in
  -*) ;;
  *) prefix=$1 && shift ;;
esac
mkdir -p "$prefix"
prefix=$(cd "$prefix" && pwd)
build=$prefix/.atenbind-build

# meson remembers what it found, so other sources or options get a fresh build.
wanted="$source $libtorch $*"
if [ "$(cat "$build/wanted" 2>/dev/null)" != "$wanted" ]; then
  rm -rf "$build"
  meson setup "$build" "$source" --prefix "$prefix" "-Dlibtorch=$libtorch" "$@"
  printf '%s\n' "$wanted" >"$build/wanted"
fi
meson install -C "$build" --quiet --only-changed
echo "The shim is in $prefix/lib. Let programs find it with:"
echo "  export PKG_CONFIG_PATH=\"$prefix/lib/pkgconfig\""
