# shellcheck shell=bash
# ../go/publish.sh describes this.

publish_and_consume() {
  grep -F "// License: Apache-2.0" "$1/Package.swift"
  cp -R "$1" "$2/torch"
  cd "$2/torch" || return
  git init -q
  git add .
  git -c user.name=test -c user.email=test@example.org commit -q -m "Release"
  git tag 1.2.3
  mkdir -p "$2/app/Sources/app"
  cd "$2/app" || return
  cp "$SOURCES/main.swift" Sources/app
  cat >Package.swift <<END
// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "app",
  platforms: [.macOS(.v15)],
  dependencies: [.package(url: "file://$2/torch", from: "1.2.3")],
  targets: [.executableTarget(name: "app", dependencies: [.product(name: "Torch", package: "torch")])]
)
END
  swift build --cache-path "$2/cache" --product app
  cp .build/debug/app "$3"
}
