# shellcheck shell=bash

# shellcheck source=tests/conformance/checks.sh
source tests/conformance/checks.sh

# These use what is committed, in a folder outside the checkout.
clone() { git clone -q "file://$ROOT" "$OUTSIDE/$1"; }

install_from() {
  meson setup "$1/build" "$1" --prefix "$2" -Dtests=disabled -Doptimization=0
  meson install -C "$1/build"
}

# installation_works PREFIX: its sources are gone by now.
installation_works() {
  local atenbind=$1/bin/atenbind
  once committed clone committed
  cd "$(mktemp -d "$OUTSIDE/empty.XXXXXX")" || return
  "$atenbind" generate
  diff -r out "$OUTSIDE/committed/out"
  "$atenbind" diff 2.10.0 2.14.1 | grep "39 added"
  "$atenbind" new-target mine
  "$atenbind" generate --target ./mine --only add
  ls "$1"/share/man/man1/atenbind.1* "$1"/share/doc/atenbind/docs/{adding-a-target,abi}.md
  # shellcheck source=scripts/completion.bash
  source "$1/share/bash-completion/completions/atenbind"
  COMP_WORDS=(atenbind generate --ta) COMP_CWORD=2
  _atenbind "$atenbind"
  [ "${COMPREPLY[*]}" = --target ]
}

install_a_clone() {
  clone source
  install_from "$OUTSIDE/source" "$OUTSIDE/prefix é"
  meson dist -C "$OUTSIDE/source/build" --no-tests --formats gztar
  mv "$OUTSIDE"/source/build/meson-dist/*.tar.gz "$OUTSIDE/dist.tar.gz"
  rm -rf "$OUTSIDE/source"
}

use_installation() {
  use_outside
  once installation install_a_clone
}

from_a_clone() {
  use_installation
  installation_works "$OUTSIDE/prefix é"
}

from_the_archive() {
  use_installation
  mkdir "$OUTSIDE/unpacked"
  tar -xf "$OUTSIDE/dist.tar.gz" -C "$OUTSIDE/unpacked" --strip-components 1
  install_from "$OUTSIDE/unpacked" "$OUTSIDE/prefix2"
  rm -rf "$OUTSIDE/unpacked"
  installation_works "$OUTSIDE/prefix2"
}

from_a_debian_package() {
  has dpkg-deb || skip "this system has no dpkg"
  use_outside
  clone packaged
  "$OUTSIDE/packaged/scripts/package" "$OUTSIDE"
  rm -rf "$OUTSIDE/packaged"
  dpkg-deb -f "$OUTSIDE"/atenbind_*.deb Depends | grep libclang
  dpkg-deb -x "$OUTSIDE"/atenbind_*.deb "$OUTSIDE/system"
  installation_works "$OUTSIDE/system/usr"
}

# What someone who adds a language does, with an installed copy's own example for C.
the_installed_kit_proves_a_binding() {
  use_installation
  local prefix="$OUTSIDE/prefix é"
  use_recording
  use_shim
  mkdir -p "$OUTSIDE/prover/kit"
  cd "$OUTSIDE/prover" || return
  # Recording takes minutes. The kit keeps this one only if its own scripts are the ones that made it.
  cp "$CONFORMANCE"/{recording.bin,unrun.txt,record_samples.done} kit
  cp -R "$prefix/share/atenbind/targets/conformance/examples" .
  "$prefix/bin/atenbind" generate --target examples/go/conformance --only abs -o go-driver
  "$prefix/bin/atenbind" generate --target examples/c/conformance -o .
  with_shim cc conformance/*.c -o driver
  "$prefix/bin/atenbind" conform --libtorch "$LIBTORCH" -o kit -- ./driver 2>&1 | tee log
  if grep ^Recording log; then die "the installed kit is not the checkout's: commit targets/conformance/"; fi
  cd "$ROOT" || return
  all_conform "$OUTSIDE/prover/log"
}

# The README's first program, in a home whose ~/.local is the shim that is built already.
the_readme_runs_a_program() {
  use_shim
  use_outside
  mkdir -p "$OUTSIDE/home"
  ln -s "$ATB_SHIM" "$OUTSIDE/home/.local"
  doc_blocks README.md "Run it" sh | tail -n 1 |
    HOME=$OUTSIDE/home GOCACHE=$OUTSIDE/consumer-go/cache PKG_CONFIG_PATH='' bash -e |
    diff - <(doc_blocks README.md "Run it" text)
}

a_new_project_runs() {
  use_shim
  use_outside
  mkdir -p "$OUTSIDE/consumer-$TARGET"
  consumer_checks "$ROOT/out/$TARGET" "$OUTSIDE/consumer-$TARGET"
}

# doctor_says STATUS PATTERN LIBTORCH
doctor_says() {
  local output status=0
  output=$("$ATENBIND" doctor --libtorch "$3" 2>&1) || status=$?
  echo "$output"
  [ $status -eq "$1" ] && grep -q "$2" <<<"$output"
}

# The shim is linked again, to a libtorch behind a link that then goes away.
doctor_sees_a_moved_libtorch() {
  local moved=$WORK/moving/libtorch
  use_libtorch
  mkdir -p "$WORK/moving"
  ln -sfn "$LIBTORCH" "$moved"
  "$ATENBIND" generate --no-config --target c --only add.Tensor -o "$WORK/moving"
  LIBTORCH=$moved install_small_shim "$WORK/moving/c" "$WORK/moving/shim"
  export PKG_CONFIG_PATH=$WORK/moving/shim/lib/pkgconfig
  doctor_says 0 "works, and gives libtorch $RELEASE" "$moved"
  rm "$moved"
  doctor_says 2 "is no longer in $moved/lib.*build the shim again" "$LIBTORCH"
}

doctor_sees_another_release() {
  local old=$CACHE/libtorch-2.10.0
  use_shim
  conda_install libtorch-2.10.0 "pytorch=2.10.0=cpu_generic*"
  doctor_says 2 "The shim is for libtorch $RELEASE, and the libtorch above is 2.10.0" "$old"
}

doctor_sees_another_release_on_the_path() {
  [ "$SO" = so ] || skip "this uses LD_LIBRARY_PATH"
  use_shim
  conda_install libtorch-2.10.0 "pytorch=2.10.0=cpu_generic*"
  LD_LIBRARY_PATH=$CACHE/libtorch-2.10.0/lib doctor_says 2 "built for libtorch $RELEASE, but .* libtorch 2.10.0" "$LIBTORCH"
}

# Only the build's set-up is run: it says where it found libtorch.
free_threaded_prefix_is_found() {
  use_libtorch
  use_outside
  apt_install "${SHIM_PACKAGES[@]}"
  local torch=$OUTSIDE/threads/lib/python3.14t/site-packages/torch
  mkdir -p "$torch"
  ln -s "$LIBTORCH"/{include,lib,share} "$torch"
  meson setup "$OUTSIDE/threads/build" "$ROOT/out/c" "-Dlibtorch=$OUTSIDE/threads" | grep -F "$RELEASE in $torch"
}

# With no pkg-config files, nlohmann-json is missing.
missing_part_stops_the_build() {
  use_libtorch
  use_outside
  mkdir "$OUTSIDE/partless"
  export PKG_CONFIG_LIBDIR=$OUTSIDE/partless PKG_CONFIG_PATH='' CMAKE=false
  sh "$ROOT/out/c/install.sh" "$LIBTORCH" "$OUTSIDE/partless" >"$OUTSIDE/partless/said" 2>&1 && die "it built without the part"
  grep "nlohmann-json3-dev" "$OUTSIDE/partless/said"
}

# The shim of install.sh, with conda's libtorch and the MKL libraries that it loads late.
bundle_runs_alone() {
  [ "$SO" = so ] || skip "atenbind-bundle is for Linux"
  apt_install patchelf
  use_shim
  use_outside
  with_shim cc "$HERE/smoke/main.c" -o "$OUTSIDE/smoke"
  "$ATB_SHIM/bin/atenbind-bundle" "$OUTSIDE/smoke" "$OUTSIDE/bundle"
  env -i LD_DEBUG=libs LD_DEBUG_OUTPUT="$OUTSIDE/loaded" "$OUTSIDE/bundle/smoke" | diff - tests/reference/smoke.txt
  grep -h "calling init: $OUTSIDE/bundle/libtorch_cpu" "$OUTSIDE"/loaded.*
  ! grep -h -e "calling init: $LIBTORCH" -e "calling init: $ATB_SHIM" "$OUTSIDE"/loaded.* || die "those are outside the bundle"
  rm -r "$OUTSIDE/bundle"
}

doctor_sees_an_old_libstdcxx() {
  local system needed
  [ "$SO" = so ] || skip "this is about libstdc++"
  use_shim
  system=$(c++ -print-file-name=libstdc++.so.6)
  needed=$(objdump -p "$LIBTORCH/lib/libtorch_cpu.so" | grep -o 'GLIBCXX_3[0-9.]*' | sort -V | tail -n 1)
  ! grep -qa "$needed" "$system" || skip "the system's libstdc++ is new enough for this libtorch"
  doctor_says 0 "caution.*LD_PRELOAD=" "$LIBTORCH"
  LD_PRELOAD=$system doctor_says 2 "PROBLEM.*needs a newer libstdc++" "$LIBTORCH"
}
