# shellcheck shell=bash
# How the harness builds Swift. tests/targets/go/toolchain.sh describes these functions.

toolchain_setup() {
  has swift || skip "swift is not installed"
  local have
  have=$(swift --version 2>&1 | sed -n 's/.*Swift version \([0-9.]*\).*/\1/p')
  [ -n "$have" ] || die "swift is installed, but does not give its version"
  version_at_least "$have" 6.0 || skip "swift $have is older than 6.0"
}

build_package() {
  swift build -c release --package-path "$1" --scratch-path "$2/build" -Xswiftc -warnings-as-errors
}

# SwiftPM would compile the package again for each program, so this links the objects of
# build_package as Package.swift does. consumer_checks tests SwiftPM's own way.
build_program() {
  local built=$3/build/release libdir libtorch file sources=() flags=(-Onone)
  ! is_fresh "$4" "$1" "$built"/Modules/*.swiftmodule "$built"/*.build/*.o || return 0
  for file in "$1"/*.swift; do
    [ "${file##*/}" = Package.swift ] || sources+=("$file")
  done
  [ "${1##*/}" != bench ] || flags=(-O)
  libdir=$(pkg-config --variable=libdir atenbind)
  libtorch=$(pkg-config --variable=libtorch atenbind)/lib
  if [ -f "$libtorch/libstdc++.so.6" ]; then
    flags+=(-Xlinker -rpath -Xlinker "$libtorch" -Xlinker --no-as-needed -Xlinker "$libtorch/libstdc++.so.6")
  fi
  swiftc -swift-version 6 -warnings-as-errors -wmo -module-name Program -module-cache-path "$3/modules" \
    -I "$built/Modules" -I "$2"/Sources/C*/ -I "$(pkg-config --variable=includedir atenbind)" \
    -L "$libdir" -latenbind -Xlinker -rpath -Xlinker "$libdir" "${flags[@]}" \
    "${sources[@]}" "$built"/*.build/*.o -o "$4"
}

extra_checks() { :; }

# The example is a user's package as it stands, but for where it finds the generated one.
example_package_runs() {
  mkdir -p "$2/examples" "$2/out"
  cp -R "$ROOT/examples/swift" "$2/examples"
  ln -s "$1" "$2/out/swift"
  cd "$2/examples/swift/lstm" || return
  swift build
  env -u LD_LIBRARY_PATH -u PKG_CONFIG_PATH .build/debug/lstm "$ROOT/examples/text.txt" 1 | grep '^step 1 loss [0-9]'
}

consumer_checks() {
  check "swift: a plain swift build, run with no library path" example_package_runs "$1" "$2"
}

lint_sources() {
  check "swift format" swift format lint --strict --recursive "$ROOT/targets/swift" "$HERE" "$ROOT/examples/swift"
}
