#!/usr/bin/env bash
# Gathers a program, this shim, and the libraries that they load, into one folder that runs on
# another Linux machine. It is installed as atenbind-bundle.
set -euo pipefail

usage() {
  echo "usage: atenbind-bundle [--cpu] PROGRAM FOLDER"
  echo "PROGRAM is an executable, or a folder such as 'dotnet publish' makes. FOLDER must be new."
  echo "--cpu leaves the accelerators' libraries out."
}

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# The C library and the GPU's driver must be the other machine's own.
stays_behind() {
  case ${1##*/} in
    ld-linux* | lib[cm].so.* | libdl.so.* | libpthread.so.* | librt.so.* | libutil.so.* | libresolv.so.*) ;;
    libmvec.so.* | libanl.so.* | libnss_* | libcuda.so* | libnvidia-*) ;;
    *) return 1 ;;
  esac
}

is_systems() { [[ $1 == /lib/* || $1 == /lib64/* || $1 == /usr/lib/*-linux-*/* || $1 == /usr/lib64/* ]]; }

# loaded_by PROBE: prints the libraries that the shim loads.
loaded_by() {
  local answer
  answer=$("$1" --list)
  [[ $answer == "ok "* ]] || die "the shim in ${1%/atenbind/probe} does not load: $(sed -n '1s/^error //p' <<<"$answer")"
  sed 1d <<<"$answer"
}

needed_by() { ldd "$1" 2>/dev/null | sed -n 's|.* => \(/.*\) (0x[0-9a-f]*)$|\1|p' || :; }

# These libraries load others only when they first need them.
loaded_later_by() {
  local folder=${1%/*} file
  case $(basename "$(realpath "$1")") in
    libmkl_rt.* | libmkl_core.*)
      set -- "$folder"/libmkl_{core,intel_lp64,intel_thread,gnu_thread,sequential,def,mc,avx,vml_}*.so.* \
        "$folder"/libiomp5.so ;;
    libtorch_cuda.so) set -- "$folder"/lib{torch_cuda_linalg,caffe2_nvrtc}.so ;;
    libatenbind_backend.so) [ -z "${ATENBIND_CPU_ONLY:-}" ] && set -- "$folder/libatenbind_nccl.so" || return 0 ;;
    libcudnn.so.*) set -- "$folder"/libcudnn_*.so.* ;;
    *) return ;;
  esac
  for file; do
    [ ! -e "$file" ] || { echo "$file" && needed_by "$file"; }
  done
}

# Copies a library once, and links its other names to the copy: the loader may ask for any of them.
gather() {
  local name=${1##*/} alias
  if stays_behind "$1" || [ -e "$folder/$name" ]; then return; fi
  cp -L "$1" "$folder/$name"
  for alias in "${1%/*}"/*.so*; do
    [[ ! $alias -ef $1 || -e $folder/${alias##*/} ]] || ln -s "$name" "$folder/${alias##*/}"
  done
}

# A program that is linked to the shim, or to its language's runtime, must look beside itself.
gather_for_program() {
  local library moved=''
  while IFS= read -r library; do
    [[ $library != */libatenbind.so ]] && is_systems "$library" && continue
    moved=yes
    gather "$library"
  done < <(needed_by "$program")
  [ -n "$moved" ] || return 0
  command -v patchelf >/dev/null || die "$program is linked to libraries that must move with it. Install patchelf."
  # shellcheck disable=SC2016 # the loader expands it
  patchelf --force-rpath --set-rpath '$ORIGIN' "$folder/${program##*/}"
}

case ${1:-} in
  -h | --help) usage && exit ;;
  --cpu) export ATENBIND_CPU_ONLY=1 && shift ;;
esac
[ $# -eq 2 ] || { usage >&2 && exit 2; }
program=$1 destination=$2
[ "$(uname -s)" = Linux ] || die "this works only on Linux"
[ -e "$program" ] || die "there is no program $program"
[[ ! -e $destination && ! -L $destination ]] || die "$destination exists already"

prefix=$(dirname "$(dirname "$(realpath "$0")")")
for probe in "$prefix"/lib/python3*/*-packages/atenbind/lib/atenbind/probe "$prefix"/lib*/{,*/}atenbind/probe ''; do
  [ ! -x "$probe" ] || break
done
[ -n "$probe" ] || die "there is no shim in $prefix. Run the atenbind-bundle that was installed with one."
libraries=$(loaded_by "$probe")

mkdir -p "$destination"
folder=$(realpath "$destination")
trap '[ $? -eq 0 ] || rm -rf "$folder"' EXIT
if [ -d "$program" ]; then
  [[ $folder/ != "$(realpath "$program")"/* ]] || die "$destination must not be inside $program"
  cp -R "$program"/. "$folder"
  rm -f "$folder"/libatenbind{,_backend}.so # a shim that it carries may be for another libtorch
else
  cp "$program" "$folder"
fi
while IFS= read -r library; do
  gather "$library"
  while IFS= read -r later; do gather "$later"; done < <(loaded_later_by "$library")
done <<<"$libraries"
[ -d "$program" ] || gather_for_program
mkdir -p "$folder/atenbind"
cp "$probe" "$folder/atenbind"

unset ATENBIND_CPU_ONLY LD_LIBRARY_PATH VIRTUAL_ENV CONDA_PREFIX
libraries=$(loaded_by "$folder/atenbind/probe")
while IFS= read -r library; do
  [[ $library == "$folder"/* ]] || stays_behind "$library" || is_systems "$library" ||
    die "the bundle would still load $library"
done <<<"$libraries"
echo "$destination is ready: $(du -sh "$folder" | cut -f 1)"
