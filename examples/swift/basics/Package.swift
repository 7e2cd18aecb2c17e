// swift-tools-version: 6.0

import PackageDescription

let package = Package(
  name: "basics",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Torch", path: "../../../out/swift")],
  targets: [.executableTarget(name: "basics", dependencies: ["Torch"], path: ".")]
)
