import Foundation

struct Archive {
  /// It holds one folder, whose name is its own without this.
  static let ending = ".tar.gz"

  let name: String
  let checksum: String
  /// Below the user's cache.
  let folder: String
}

/// Puts the shim and a libtorch for the CPU into the user's cache, where programs that use this
/// package find them.
@main
enum Installer {
  private static var files: FileManager { .default }

  private static func explaining(_ step: String, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch {
      throw Failure("\(step): \(error.localizedDescription)")
    }
  }

  /// `from` is the URL or the path of the archive, or of its folder.
  private static func fetch(_ wanted: Archive, from: String, into work: URL) throws {
    let isURL = from.hasPrefix("http://") || from.hasPrefix("https://")
    let isFolder =
      isURL ? !from.contains(Archive.ending) : URL(fileURLWithPath: from).hasDirectoryPath
    let source = isFolder ? from + (from.hasSuffix("/") ? "" : "/") + wanted.name : from
    let file = work.appendingPathComponent(wanted.name)
    say("Fetching \(source)")
    try explaining("cannot fetch \(source)") {
      if !isURL {
        try files.copyItem(at: URL(fileURLWithPath: source).resolvingSymlinksInPath(), to: file)
      } else if let url = URL(string: source) {
        try Download(to: file).run(url)
      } else {
        throw Failure("that is no URL")
      }
    }
    let found = try checksum(of: wanted.name, in: work)
    guard found == wanted.checksum else {
      throw Failure(
        "\(source) has the checksum \(found), and this release expects \(wanted.checksum)")
    }
  }

  /// Works beside the destination, which it makes in one step at the end.
  private static func put(_ wanted: Archive, from: String, at destination: URL) throws {
    let parent = destination.deletingLastPathComponent()
    let partial = destination.lastPathComponent + ".partial-"
    let work = parent.appendingPathComponent(partial + UUID().uuidString)
    try files.createDirectory(at: work, withIntermediateDirectories: true)
    defer { try? files.removeItem(at: work) }
    try fetch(wanted, from: from, into: work)
    say("Unpacking")
    // tar refuses a name that leads out of its folder.
    try explaining("cannot unpack \(wanted.name) in \(parent.path), whose disk may be full") {
      try run(["tar", "--no-same-owner", "-xzf", wanted.name], in: work)
    }
    let unpacked = work.appendingPathComponent(String(wanted.name.dropLast(Archive.ending.count)))
    try files.moveItem(at: unpacked, to: destination)
    // A run that was killed could not remove its own.
    for other in try files.contentsOfDirectory(atPath: parent.path) where other.hasPrefix(partial) {
      try? files.removeItem(at: parent.appendingPathComponent(other))
    }
  }

  private static func install(from: String) throws {
    guard let wanted = archives[thisSystem] else {
      throw Failure(
        "this release has no archive for \(thisSystem). The README has other ways to get the shim")
    }
    let destination = try cacheFolder().appendingPathComponent(wanted.folder)
    guard !files.fileExists(atPath: destination.path) else {
      return print("Already installed in \(destination.path)")
    }
    guard !from.isEmpty else {
      throw Failure("this release has no address for \(wanted.name). Say where it is with --from")
    }
    do {
      try put(wanted, from: from, at: destination)
    } catch {
      // If another run finishes first, this one fails, and all is well.
      guard files.fileExists(atPath: destination.path) else { throw error }
    }
    print("Installed in \(destination.path)")
  }

  static func main() {
    let arguments = CommandLine.arguments.dropFirst()
    guard arguments.isEmpty || arguments.count == 2 && arguments.first == "--from" else {
      say("usage: \(command) [--from URL or path of the archive, or of its folder]")
      exit(arguments == ["--help"] ? 0 : 2)
    }
    catchSignals()
    do {
      try install(from: arguments.last ?? address)
    } catch {
      say("error: \(isInterrupted ? "interrupted" : error.localizedDescription)")
      say("Nothing was installed.")
      exit(1)
    }
  }
}
