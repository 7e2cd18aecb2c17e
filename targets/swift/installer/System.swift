// What the installer needs of the system.

import Foundation

struct Failure: LocalizedError {
  let errorDescription: String?

  init(_ text: String) { errorDescription = text }
}

/// A signal's handler may do no more than set this.
nonisolated(unsafe) var isInterrupted = false

func catchSignals() {
  #if !os(Windows)
    signal(SIGHUP) { _ in isInterrupted = true }
  #endif
  signal(SIGINT) { _ in isInterrupted = true }
  signal(SIGTERM) { _ in isInterrupted = true }
}

func say(_ text: String, ending: String = "\n") {
  try? FileHandle.standardError.write(contentsOf: Data((text + ending).utf8))
}

#if arch(x86_64)
  private let processor = "x64"
#elseif arch(arm64)
  private let processor = "arm64"
#else
  private let processor = "other"
#endif

#if os(Windows)
  let thisSystem = "win-" + processor
  private let checksumCommand = ["certutil", "-hashfile"]
#elseif os(macOS)
  let thisSystem = "osx-" + processor
  private let checksumCommand = ["shasum", "-a", "256"]
#else
  let thisSystem = "linux-" + processor
  private let checksumCommand = ["sha256sum"]
#endif

/// By the variables that the package's loader reads, where Foundation would ask the user's record.
func cacheFolder() throws -> URL {
  let variables = ProcessInfo.processInfo.environment.filter { !$0.value.isEmpty }
  #if os(Windows)
    let path = variables["LOCALAPPDATA"]
  #elseif os(macOS)
    let path = variables["HOME"].map { $0 + "/Library/Caches" }
  #else
    let path = variables["XDG_CACHE_HOME"] ?? variables["HOME"].map { $0 + "/.cache" }
  #endif
  guard let path, NSString(string: path).isAbsolutePath else {
    throw Failure("the user's cache is not known. Set HOME to an absolute path")
  }
  return URL(fileURLWithPath: path)
}

/// Runs one of the system's own programs, and returns what it prints.
@discardableResult
func run(_ command: [String], in folder: URL) throws -> String {
  let (process, output) = (Process(), Pipe())
  #if os(Windows)
    let root = ProcessInfo.processInfo.environment["SystemRoot"] ?? "C:/Windows"
    process.executableURL = URL(fileURLWithPath: "\(root)/System32/\(command[0]).exe")
    process.arguments = Array(command.dropFirst())
  #else
    process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
    process.arguments = command
  #endif
  process.currentDirectoryURL = folder
  process.standardOutput = output
  try process.run()
  let printed = try output.fileHandleForReading.readToEnd() ?? Data()
  process.waitUntilExit()
  guard process.terminationStatus == 0, !isInterrupted else {
    throw Failure("\(command[0]) failed, as it says above")
  }
  return String(decoding: printed, as: UTF8.self)
}

/// SHA-256, which Swift's own libraries have only on Apple's systems.
func checksum(of name: String, in folder: URL) throws -> String {
  let command = checksumCommand + [name] + (thisSystem.hasPrefix("win") ? ["SHA256"] : [])
  let words = try run(command, in: folder).split(whereSeparator: \.isWhitespace)
  return words.filter { $0.count == 64 && $0.allSatisfy(\.isHexDigit) }.joined()
}
