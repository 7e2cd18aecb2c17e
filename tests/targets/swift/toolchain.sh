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

# use_built_package PACKAGE WORK: sets COMPILE and LINK, the flags of the compiler and the linker.
# SwiftPM would compile the package again for each program, so these link the objects of
# build_package as Package.swift does. consumer_checks tests SwiftPM's own way.
use_built_package() {
  local built=$2/build/release libdir libtorch
  libdir=$(pkg-config --variable=libdir atenbind)
  libtorch=$(pkg-config --variable=libtorch atenbind)/lib
  COMPILE=(-warnings-as-errors -I "$built/Modules" -I "$1"/Sources/C*/ -I "$(pkg-config --variable=includedir atenbind)")
  LINK=("$built"/*.build/*.o -L "$libdir" -latenbind -rpath "$libdir")
  [ ! -f "$libtorch/libstdc++.so.6" ] || LINK+=(-rpath "$libtorch" --no-as-needed "$libtorch/libstdc++.so.6")
}

build_program() {
  local built=$3/build/release item flags=(-Onone)
  ! is_fresh "$4" "$1" "$built"/Modules/*.swiftmodule "$built"/*.build/*.o || return 0
  [[ ${1##*/} != @(bench|train-bench|model-bench) ]] || flags=(-O)
  use_built_package "$2" "$3"
  for item in "${LINK[@]}"; do flags+=(-Xlinker "$item"); done
  for item in "$1"/*.swift; do
    [ "${item##*/}" = Package.swift ] || flags+=("$item")
  done
  swiftc -swift-version 6 -wmo -module-name Program -module-cache-path "$3/modules" "${COMPILE[@]}" "${flags[@]}" -o "$4"
}

# Further arguments go to `swift test`.
run_cases() {
  local item flags=()
  use_built_package "$1" "$2"
  for item in "${COMPILE[@]}"; do flags+=(-Xswiftc "$item"); done
  for item in "${LINK[@]}"; do flags+=(-Xlinker "$item"); done
  # SwiftPM sees that a flag has changed, but not that the binding has.
  flags+=(-Xswiftc "-DBINDING_$(cat "$2"/build/release/*.build/*.o | cksum | cut -d ' ' -f 1)")
  TORCH_IS_BUILT=1 FIXTURES=$3 SCRATCH=$2 swift test --package-path "$HERE/cases" --scratch-path "$2/cases-build" \
    --disable-swift-testing "${flags[@]}" "${@:4}" | tee "$2/cases.txt"
  sed -n 's/.*Executed \([1-9][0-9]*\) tests\?\(, with [0-9]* tests\? skipped\)\?.*/# \1 cases\2/p' "$2/cases.txt" | tail -n 1 | grep .
}

# DocC comes with the toolchain. It reads the symbol graphs of the modules that build_package made.
build_docs() {
  has docc || skip "this Swift toolchain has no docc"
  local module platform graphs
  platform=$(swiftc -print-target-info | sed -n 's/.*"triple": "\(.*\)".*/\1/p')
  use_built_package "$1" "$2"
  rm -rf "$2/docs"
  for module in Torch TorchPrivate; do
    graphs=$2/docs/$module
    mkdir -p "$graphs"
    swift symbolgraph-extract -module-name $module -target "$platform" -output-dir "$graphs" -skip-synthesized-members \
      -emit-extension-block-symbols -module-cache-path "$2/modules" "${COMPILE[@]:1}"
    python3 "$HERE/undocumented.py" "$graphs"/*.json
    docc convert --additional-symbol-graph-dir "$graphs" --output-path "$graphs.doccarchive" --warnings-as-errors \
      --fallback-display-name $module --fallback-bundle-identifier $module --no-transform-for-static-hosting
  done
}

extra_checks() {
  check "swift: runtime.lua lists the runtime's names" \
    "${ATENBIND:-}" generate --no-config --yaml "$ROOT/tests/golden/fixtures/base.yaml" --target "$HERE/names" -o "$2"
}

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
