// swift-tools-version: 6.0

import PackageDescription

let package = Package(
  name: "lstm",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Torch", path: "../../../out/swift")],
  targets: [.executableTarget(name: "lstm", dependencies: ["Torch"], path: ".")]
)
