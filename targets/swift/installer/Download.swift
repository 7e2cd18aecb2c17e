import Foundation
import Synchronization

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Writes what a URL gives into a file, and shows how much has come.
/// The session calls it on one queue, and `run` reads its failure only after the last call.
final class Download: NSObject, URLSessionDataDelegate, @unchecked Sendable {
  private let file: FileHandle
  private let ended = DispatchSemaphore(value: 0)
  private let written = Atomic(Int64(0))
  private var failure: Error?

  init(to path: URL) throws {
    try Data().write(to: path)
    file = try FileHandle(forWritingTo: path)
  }

  func run(_ url: URL) throws {
    var request = URLRequest(url: url, timeoutInterval: 60)
    // The session might otherwise decompress it.
    request.setValue("identity", forHTTPHeaderField: "Accept-Encoding")
    let settings = URLSessionConfiguration.ephemeral
    settings.urlCache = nil
    let task = URLSession(configuration: settings, delegate: self, delegateQueue: nil)
      .dataTask(with: request)
    task.resume()
    var hasEnded = false
    while !hasEnded {
      hasEnded = ended.wait(timeout: .now() + 0.25) == .success
      if isInterrupted { task.cancel() }
      let (done, total) = (
        written.load(ordering: .relaxed), task.response?.expectedContentLength ?? 0
      )
      let text =
        total > 0 ? "\(100 * done / total)% of \(total / 1_000_000)" : "\(done / 1_000_000)"
      say("\r\(text) MB", ending: hasEnded ? "\n" : "")
    }
    try file.close()
    if let status = (task.response as? HTTPURLResponse)?.statusCode, status != 200 {
      throw Failure("\(status) \(HTTPURLResponse.localizedString(forStatusCode: status))")
    }
    if let failure { throw failure }
  }

  func urlSession(_: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
    do {
      try file.write(contentsOf: data)
      written.add(Int64(data.count), ordering: .relaxed)
    } catch {
      failure = failure ?? error
      dataTask.cancel()
    }
  }

  func urlSession(_: URLSession, task _: URLSessionTask, didCompleteWithError error: Error?) {
    failure = failure ?? error
    ended.signal()
  }
}
