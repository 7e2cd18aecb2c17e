// swift-tools-version: 6.0
// What only Swift can get wrong. The conformance kit has the cases that every language shares.
//
//     [FIXTURES=FOLDER] swift test [--filter CallbackTests/testAHook]

import PackageDescription

// ../toolchain.py has compiled the binding already, and gives the flags that find it.
let isBuilt = Context.environment["TORCH_IS_BUILT"] != nil

let package = Package(
  name: "Cases",
  platforms: [.macOS(.v15)],
  dependencies: isBuilt ? [] : [.package(name: "Torch", path: "../../../../out/swift")],
  targets: [
    .testTarget(
      name: "CaseTests",
      dependencies: isBuilt ? [] : ["Torch"],
      path: ".")
  ]
)
