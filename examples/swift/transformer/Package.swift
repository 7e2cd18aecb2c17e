// swift-tools-version: 6.0

import PackageDescription

let package = Package(
  name: "transformer",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Torch", path: "../../../out/swift")],
  targets: [.executableTarget(name: "transformer", dependencies: ["Torch"], path: ".")]
)
