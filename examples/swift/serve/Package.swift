// swift-tools-version: 6.0

import PackageDescription

let package = Package(
  name: "serve",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Torch", path: "../../../out/swift")],
  targets: [.executableTarget(name: "serve", dependencies: ["Torch"], path: ".")]
)
