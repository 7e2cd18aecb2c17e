# shellcheck shell=bash

# Each release of torch, and the two packages of NVIDIA's that its CPU library needs. The rest of
# them are gigabytes, so they are left out, and the programs run with ATENBIND_CPU_ONLY.
OLD_TORCH=(2.5.1 nvidia-cuda-runtime-cu12==12.4.127 nvidia-cuda-cupti-cu12==12.4.127)
NEW_TORCH=(2.14.1 "cuda-toolkit[cudart,cupti]==13.0.3")

# run_clean PROGRAM [VARIABLE=VALUE]...
run_clean() { env -i HOME="$PUBLISH/home" PATH=/usr/bin:/bin ATENBIND_CPU_ONLY=1 OMP_NUM_THREADS=1 "${@:2}" "$1"; }

# trains RELEASE PROGRAM [VARIABLE=VALUE]...
trains() { run_clean "${@:2}" | diff - <(echo "libtorch $1, loss $(cat "$PUBLISH/loss")"); }

# refuses PATTERN PROGRAM [VARIABLE=VALUE]...: the programs give 3 after a Load error.
refuses() {
  local status=0
  run_clean "${@:2}" >"$SCRATCH/refusal" || status=$?
  cat "$SCRATCH/refusal"
  [ $status -eq 3 ]
  grep -q -e "$1" "$SCRATCH/refusal"
}

site_of() { echo "$1"/lib/python3*/site-packages; }

generate_packages() {
  apt_install "${SHIM_PACKAGES[@]}" zip unzip
  mkdir -p "$PUBLISH"/{home,programs}
  cp tests/publish/atenbind.yaml "$PUBLISH"
  "$ATENBIND" generate --config "$PUBLISH/atenbind.yaml"
  ls "$PUBLISH"/out/{c,go,haskell,fsharp,swift}/{README.md,LICENSE}
  "$PYTHON" tests/publish/reference.py >"$PUBLISH/loss"
}

# Sets PUBLISH to a folder outside the checkout, whose out/ has the portable packages.
use_packages() {
  use_libtorch
  use_outside
  PUBLISH=$OUTSIDE/publish
  once publish generate_packages
}

build_consumer() {
  # shellcheck source=/dev/null
  source "tests/publish/$TARGET/publish.sh"
  mkdir -p "$PUBLISH/$TARGET"
  export PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PUBLISH/home SOURCES=$ROOT/tests/publish/$TARGET
  publish_and_consume "$PUBLISH/out/$TARGET" "$PUBLISH/$TARGET" "$PUBLISH/programs/$TARGET"
}

consumer_builds() {
  [ "$TARGET" != c ] || return 0
  use_packages
  once "publish-$TARGET" build_consumer
}

# Sets PROGRAMS to the consumer of each language whose compiler is here.
use_programs() {
  local program
  use_packages
  each_target consumer_builds
  PROGRAMS=()
  for program in "$PUBLISH"/programs/*; do [ ! -f "$program" ] || PROGRAMS+=("$program"); done
  [ ${#PROGRAMS[@]} -gt 0 ] || skip "no consumer was built"
}

# make_virtualenv FOLDER RELEASE PACKAGE...
make_virtualenv() {
  [ "$(uname -sm)" = "Linux x86_64" ] || skip "this installs PyPI's torch for Linux on x86-64"
  python3 -m venv "$1" 2>/dev/null || { apt_install python3-venv && python3 -m venv "$1"; }
  "$1/bin/pip" download -q --retries 1 --no-deps -d "$1/downloads" "torch==$2" || skip "PyPI gave no torch $2"
  "$1/bin/pip" install -q --no-compile --no-deps "$1"/downloads/*.whl
  rm -r "$1/downloads"
  "$1/bin/pip" install -q --no-compile --no-warn-conflicts meson-python ninja "${@:3}"
}

# pip_builds VIRTUALENV VERB OPTION...
pip_builds() {
  locked shim "$1/bin/pip" "$2" --no-build-isolation --no-deps "${QUICK_BUILD[@]/#/-Csetup-args=}" -Csetup-args=-Dwerror=true \
    "${@:3}" "$PUBLISH/out/c" --no-cache-dir
}

install_from_source() {
  make_virtualenv "$PUBLISH/old" "${OLD_TORCH[@]}"
  # shellcheck disable=SC2046 # the options are words
  pip_builds "$PUBLISH/old" install $(without_parts "$PUBLISH/out/c" | sed 's/^/-Csetup-args=/')
}

install_from_a_wheel() {
  local release=${NEW_TORCH[0]} wheel
  make_virtualenv "$PUBLISH/new" "${NEW_TORCH[@]}"
  pip_builds "$PUBLISH/new" wheel -w "$PUBLISH/wheels"
  wheel=$PUBLISH/wheels/example_shim-1.2.3.$release-py3-none-linux_x86_64.whl
  unzip -p "$wheel" '*/METADATA' >"$PUBLISH/wheels/METADATA"
  grep -Fx "Requires-Dist: torch==$release" "$PUBLISH/wheels/METADATA"
  grep -Fx "License-Expression: Apache-2.0" "$PUBLISH/wheels/METADATA"
  [ "$(unzip -p "$wheel" | grep -caF "$PUBLISH/new/lib")" -eq 0 ] || die "the wheel names the virtualenv"
  PATH=$PUBLISH/home "$PUBLISH/new/bin/pip" install --no-index --no-deps -f "$PUBLISH/wheels" 'example-shim==1.2.3.*'
}

shim_installs_from_source() {
  use_packages
  once publish-source install_from_source
}

shim_installs_from_a_wheel() {
  use_packages
  once publish-wheel install_from_a_wheel
}

isolated_build_is_explained() {
  use_packages
  python3 -m venv --without-pip "$PUBLISH/bare"
  cd "$PUBLISH/out/c/wheel" || return
  "$PUBLISH/bare/bin/python" -Bc 'import build_shim; build_shim.build_wheel(".")' 2>"$PUBLISH/bare/said" && return 1
  grep -e --no-build-isolation "$PUBLISH/bare/said"
}

# The places differ only in the executable's own folder.
same_places() { sed 's/^ *\(not found\)\{0,1\} *//; s|\(beside the executable: \).*/\(libatenbind\)|\1\2|'; }

missing_shim_is_explained() {
  local program
  use_programs
  mkdir -p "$PUBLISH/empty/lib/python3.14t"
  cd "$PUBLISH" || return
  env -i VIRTUAL_ENV="$PUBLISH/empty" CONDA_PREFIX=relative "$ATENBIND" doctor --libtorch "$LIBTORCH" |
    sed -n '/cannot load the shim/,/^$/p' | grep . | same_places >expected
  grep -F "VIRTUAL_ENV: $PUBLISH/empty/lib/python3.14t/site-packages/atenbind/lib/libatenbind" expected
  grep -F "CONDA_PREFIX: it is not an absolute path" expected
  grep -F "pip install 'example-shim==1.2.3.*'" expected
  for program in "${PROGRAMS[@]}"; do
    refuses Tried "$program" VIRTUAL_ENV="$PUBLISH/empty" CONDA_PREFIX=relative
    same_places <"$SCRATCH/refusal" | diff - expected
  done
}

search_keeps_its_order() {
  local program shim
  shim=$(site_of "$OLD")/atenbind/lib
  cd "$shim" || return
  for program in "${PROGRAMS[@]}"; do
    trains "${OLD_TORCH[0]}" "$program" ATENBIND_LIBRARY="$shim/libatenbind.so" VIRTUAL_ENV="$NEW"
    refuses "ATENBIND_LIBRARY: /nothing" "$program" ATENBIND_LIBRARY=/nothing VIRTUAL_ENV="$NEW"
    trains "${NEW_TORCH[0]}" "$program" VIRTUAL_ENV="$NEW" CONDA_PREFIX="$OLD"
    trains "${NEW_TORCH[0]}" "$program" CONDA_PREFIX="$NEW" LD_LIBRARY_PATH="$shim"
    trains "${OLD_TORCH[0]}" "$program" LD_LIBRARY_PATH="$shim"
    refuses "the system's loader" "$program" VIRTUAL_ENV=../../../../..
    refuses "would use the current folder" "$program" LD_LIBRARY_PATH=/nothing:
  done
}

both_releases_train() {
  trains "${OLD_TORCH[0]}" "$1" VIRTUAL_ENV="$OLD"
  trains "${NEW_TORCH[0]}" "$1" VIRTUAL_ENV="$NEW"
}

doctor_finds_the_wheel() {
  VIRTUAL_ENV=$NEW ATENBIND_CPU_ONLY=1 PKG_CONFIG_PATH='' "$ATENBIND" doctor --libtorch "$NEW" |
    grep "works, and gives libtorch ${NEW_TORCH[0]}"
}

# Where torch's own run path misses them, as in a virtualenv that borrows torch from another.
cuda_libraries_are_found() {
  local site borrower=$PUBLISH/borrower/lib/python3.14t/site-packages
  site=$(site_of "$NEW")
  refuses "lacks one of CUDA's libraries.*pip install" "$1" VIRTUAL_ENV="$NEW" ATENBIND_CPU_ONLY=0
  mkdir -p "$borrower"
  cp -R "$site/atenbind" "$borrower"
  refuses "cannot find libtorch ${NEW_TORCH[0]}" "$1" VIRTUAL_ENV="$PUBLISH/borrower"
  site_of "$OLD" >"$borrower/torch.pth"
  refuses "built for libtorch ${NEW_TORCH[0]}, but .* libtorch ${OLD_TORCH[0]}" "$1" VIRTUAL_ENV="$PUBLISH/borrower"
  echo "$site" >"$borrower/torch.pth"
  mv "$site/nvidia" "$borrower"
  trains "${NEW_TORCH[0]}" "$1" VIRTUAL_ENV="$PUBLISH/borrower"
  mv "$borrower/nvidia" "$site"
}

nuget_carries_the_shim() {
  # shellcheck source=tests/publish/fsharp/publish.sh
  source tests/publish/fsharp/publish.sh
  carries_the_shim "$PUBLISH/out/fsharp" "$PUBLISH/fsharp" "$(site_of "$NEW")/atenbind/lib" "$PUBLISH/carrier"
  mkdir -p "$PUBLISH/only-torch/lib/python3.12/site-packages"
  ln -s "$(site_of "$NEW")/torch" "$PUBLISH/only-torch/lib/python3.12/site-packages"
  trains "${NEW_TORCH[0]}" "$PUBLISH/carrier" VIRTUAL_ENV="$PUBLISH/only-torch"
  VIRTUAL_ENV=$PUBLISH/only-torch ATENBIND_CPU_ONLY=1 dotnet fsi "$PUBLISH/carrier.fsx" |
    grep -Fx "libtorch ${NEW_TORCH[0]}, loss $(cat "$PUBLISH/loss")"
}

# The bundles move, and the virtualenv goes, before any of them runs.
bundles_run_alone() {
  local program name
  apt_install patchelf
  for program in "${PROGRAMS[@]}"; do
    name=${program##*/}
    [ "$name" != fsharp ] || program=$program.published
    "$NEW/bin/atenbind-bundle" --cpu "$program" "$PUBLISH/bundles/$name"
  done
  # shellcheck disable=SC2046 # the flags are words
  cc tests/publish/c/main.c $(PKG_CONFIG_PATH=$(site_of "$NEW")/atenbind/lib/pkgconfig pkg-config --cflags --libs atenbind) \
    -o "$PUBLISH/linked"
  "$NEW/bin/atenbind-bundle" --cpu "$PUBLISH/linked" "$PUBLISH/bundles/c"
  mv "$PUBLISH/bundles" "$PUBLISH/deployed é"
  rm -rf "$NEW"
  for program in "${PROGRAMS[@]}"; do
    name=${program##*/}
    if [ "$name" = fsharp ]; then
      mv "$PUBLISH/deployed é/fsharp" "$PUBLISH/deployed é/app.published"
      cp "$program" "$PUBLISH/deployed é/app"
      program="$PUBLISH/deployed é/app"
    else
      program="$PUBLISH/deployed é/$name/$name"
    fi
    trains "${NEW_TORCH[0]}" "$program" ATENBIND_CPU_ONLY=0 VIRTUAL_ENV="$OLD"
  done
  run_clean "$PUBLISH/deployed é/c/linked" ATENBIND_CPU_ONLY=0 | grep -Fx "libtorch ${NEW_TORCH[0]}"
}

workflow_is_valid() {
  conda_install actionlint actionlint
  doc_blocks docs/publishing.md "A workflow for the wheels" yaml >"$SCRATCH/wheels.yml"
  "$CACHE/actionlint/bin/actionlint" "$SCRATCH/wheels.yml"
}

# The steps move the virtualenvs about, and the last removes one, so they are one test.
programs_run_on_both_wheels() {
  local program
  shim_installs_from_a_wheel
  shim_installs_from_source
  use_programs
  OLD=$PUBLISH/moved-old NEW=$PUBLISH/moved-new
  mv "$PUBLISH/old" "$OLD"
  mv "$PUBLISH/new" "$NEW"
  for program in "${PROGRAMS[@]}"; do
    check "${program##*/}: one program trains on torch ${OLD_TORCH[0]} and ${NEW_TORCH[0]}, in moved virtualenvs" \
      both_releases_train "$program"
  done
  check "the shim is looked for in order, and never in the current folder" search_keeps_its_order
  check "doctor finds the wheel's shim" doctor_finds_the_wheel
  check "torch and CUDA's libraries are found, or the error says what to install" cuda_libraries_are_found "${PROGRAMS[0]}"
  if [ -x "$PUBLISH/programs/fsharp" ]; then
    check "fsharp: a package that carries the shim" with_toolchain fsharp nuget_carries_the_shim
  fi
  check "a bundle runs with no virtualenv" bundles_run_alone
  rm -rf "$OLD" "$PUBLISH/deployed é"
}
