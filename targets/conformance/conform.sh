#!/usr/bin/env bash
# The body of `atenbind conform`, which finds the libtorch and reads the flags.
# usage: conform.sh LIBTORCH FOLDER|'' samples|no-samples [GLOB]... -- [DRIVER]...
set -euo pipefail

fail() {
  echo "atenbind: error: $*" >&2
  exit 2
}

kit=$(cd "$(dirname "$0")" && pwd)
libtorch=$(cd "$1" && pwd)
folder=${2:-${XDG_CACHE_HOME:-$HOME/.cache}/atenbind/conformance-$(cksum <<<"$libtorch" | cut -d ' ' -f 1)}
samples=$3
shift 3
globs=()
while [ "$1" != -- ]; do globs+=("$1") && shift; done
shift
mkdir -p "$folder" || fail "cannot make the folder $folder; name another with -o"
folder=$(cd "$folder" && pwd)
library=$folder/atenbind-library
declarations=$libtorch/include/ATen/RegistrationDeclarations.h
[ -f "$declarations" ] || fail "this libtorch has no $declarations"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1

# unless_done STEP FILE...: runs the function STEP, unless it has succeeded with this libtorch and these files.
unless_done() {
  local wanted
  wanted="$libtorch $(cat "$declarations" "$0" "${@:2}" | cksum)"
  [ "$(cat "$folder/$1.done" 2>/dev/null)" != "$wanted" ] || return 0
  rm -f "$folder/$1.done"
  "$1"
  echo "$wanted" >"$folder/$1.done"
}

# libtorch's own list of its schemas, which the generator never reads.
list_operators() {
  sed -n 's/.*{"schema": "aten::\(.*\)", "dispatch".*/\1/p' "$declarations" | sed 's/\\\(.\)/\1/g' | LC_ALL=C sort
}

build_library() {
  command -v meson >/dev/null || fail "the kit needs meson and a C++ compiler, as the shim does"
  echo "Building the library that judges, in $folder" >&2
  rm -rf "$library"
  # Meson cannot reach above a project, so the shim's search for a libtorch is copied into this one.
  mkdir -p "$library/project"
  cp -R "$kit"/*.{cpp,h} "$kit"/meson* "$kit/../shim/libtorch" "$library/project"
  { meson setup "$library" "$library/project" "-Dlibtorch=$libtorch" && meson compile -C "$library"; } >"$scratch/log" 2>&1 ||
    { cat "$scratch/log" >&2 && fail "the library did not build against $libtorch"; }
  list_operators >"$folder/operators.txt"
}

# The Python of a conda prefix, or of the virtualenv that holds this torch folder.
find_python() {
  for python in "$libtorch/bin/python" "$libtorch/../../../../bin/python" python3; do
    "$python" -c 'import importlib.util as u, os, sys
torch, given = map(os.path.realpath, (u.find_spec("torch").submodule_search_locations[0], sys.argv[1]))
sys.exit(os.path.commonpath([torch, given]) != given)' "$libtorch" 2>/dev/null && return
  done
  return 1
}

record_samples() {
  echo "Recording PyTorch's samples with $python" >&2
  "$python" "$kit/record.py" "$folder"/{operators.txt,recording.bin,unrun.txt} ||
    fail "PyTorch's samples could not be recorded; --no-samples goes on without them"
}

# As in `atenbind generate`, a glob matches an overload's name or its family's.
choose_operators() {
  local glob schema name found
  for glob in "${globs[@]}"; do
    found=
    while read -r schema; do
      name=${schema%%(*}
      # shellcheck disable=SC2053 # it is a pattern
      [[ $name == ${glob#aten::} || ${name%%.*} == ${glob#aten::} ]] || continue
      printf '%s\n' "$schema"
      found=yes
    done <"$folder/operators.txt"
    [ -n "$found" ] || fail "'$glob' matches no operator"
  done
}

# drive PLAN:FILE DRIVER...: leaves what it printed in $scratch/log.
drive() {
  ATB_CONFORMANCE=$1 "${@:2}" "$library/libconformance.so" | tee "$scratch/log" ||
    differs "the driver ended with status $?"
}

differs() {
  echo "The binding does not conform: $*."
  exit 1
}

[ $# -eq 0 ] || command -v "$1" >/dev/null || fail "the driver '$1' is not a program that can be run"
unless_done build_library "$kit"/*.{cpp,h} "$kit"/{.,../shim/libtorch}/meson.build

operators=$folder/operators.txt
if [ ${#globs[@]} -gt 0 ]; then
  operators=$scratch/operators.txt
  choose_operators | LC_ALL=C sort -u >"$operators"
fi
if [ "$samples" = samples ] && ! find_python; then
  echo "skipped: PyTorch's samples, since no Python has the torch of $libtorch"
  samples=no-samples
fi
[ "$samples" != samples ] || unless_done record_samples "$kit"/*.py "$kit/exceptions.txt"
[ $# -gt 0 ] || { echo "The kit is ready in $folder." && exit; }

count=$(($(wc -l <"$operators")))
drive "arguments:$operators" "$@"
grep -q "^$count of $count operators" "$scratch/log" || differs "the driver did not report on all $count operators"

if [ "$samples" = samples ]; then
  drive "replay:$folder/recording.bin" "$@"
  recorded=$((count - $(wc -l <"$folder/unrun.txt")))
  replayed=$(sed -n 's/^\([0-9]*\) overloads replayed bit for bit, \([0-9]*\) .*/\1 + \2/p' "$scratch/log")
  [ $((${replayed:-0})) -eq $recorded ] || differs "$recorded operators were recorded, and not all were replayed"
fi
echo "The binding conforms."
