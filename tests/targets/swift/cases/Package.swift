// swift-tools-version: 6.0
// The cases that other bindings got wrong, and all that a program needs besides operators.
//
//     [FIXTURES=FOLDER] swift test [--filter CallbackTests/testAHook]

import PackageDescription

// ../toolchain.sh has compiled the binding already, and gives the flags that find it.
let isBuilt = Context.environment["TORCH_IS_BUILT"] != nil

let package = Package(
  name: "Cases",
  platforms: [.macOS(.v15)],
  dependencies: isBuilt ? [] : [.package(name: "Torch", path: "../../../../out/swift")],
  targets: [
    .testTarget(
      name: "CaseTests",
      dependencies: isBuilt ? [] : ["Torch", .product(name: "TorchPrivate", package: "Torch")],
      path: ".")
  ]
)
