/// Closes a pass when the loop over it has gone, however that ended.
private final class OpenPass<Pass> {
  let pass: Pass
  private let close: (Pass) throws -> Void

  init(_ pass: Pass, close: @escaping (Pass) throws -> Void) {
    self.pass = pass
    self.close = close
  }

  deinit { try? close(pass) }
}

/// Loops over an object such as a loader. `next` gives an empty value at the end.
func passIterator<Pass, Item>(
  start: () throws -> Pass, next: @escaping (Pass) throws -> [Item],
  close: @escaping (Pass) throws -> Void
) -> AnyIterator<Result<[Item], any Error>> {
  var open: Result<OpenPass<Pass>, any Error>? = Result { OpenPass(try start(), close: close) }
  return AnyIterator {
    guard let value = open?.flatMap({ open in Result { try next(open.pass) } }) else { return nil }
    if case .success(let items) = value, !items.isEmpty { return value }
    open = nil
    if case .failure = value { return value }
    return nil
  }
}
