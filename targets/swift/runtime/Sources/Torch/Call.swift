// One call of the shim. A generated function makes a Call, puts each argument, runs it, and takes
// each result. Its memory goes with the last result, or with the error, so that the thousands of
// callers need no code to clean up.

internal import CTorch
import Synchronization

private let loadFailure = atb_init(Int64(ATB_ABI_VERSION), generatedFor).map(TorchError.init)
/// Quicker to read than a lazy global.
private let isLoaded = Atomic(false)

@inline(__always)
func requireLibtorch() throws {
  if _slowPath(!isLoaded.load(ordering: .acquiring)) { try loadLibtorch() }
}

@inline(never)
private func loadLibtorch() throws {
  if let loadFailure { throw loadFailure }
  isLoaded.store(true, ordering: .releasing)
}

/// Two words, so that it passes from step to step in registers.
package struct Call {
  /// It lies right after the arena. The results follow it, and then the arguments.
  private struct State {
    var frame: atb_frame
    var resultsLeft: Int
  }

  private let arena: UnsafeMutablePointer<Arena>
  private var nextArgument: UnsafeMutablePointer<atb_value>

  @inline(__always)
  private var state: UnsafeMutablePointer<State> {
    UnsafeMutableRawPointer(arena + 1).assumingMemoryBound(to: State.self)
  }

  @inline(never)
  package init(_ function: UInt64, arguments: Int, results: Int) {
    let count = arguments &+ results
    arena = Arena.open(
      reserving: MemoryLayout<State>.stride &+ count &* MemoryLayout<atb_value>.stride)
    let state = UnsafeMutableRawPointer(arena + 1).bindMemory(to: State.self, capacity: 1)
    let values = UnsafeMutableRawPointer(state + 1).bindMemory(to: atb_value.self, capacity: count)
    nextArgument = values + results
    let frame = atb_frame(
      function: function, scope: 0, modes: 0, arguments: nextArgument, results: values, flags: 0)
    state.initialize(to: State(frame: frame, resultsLeft: results))
  }

  @inline(__always)
  func put(_ argument: atb_value) -> Call {
    var call = self
    call.nextArgument.initialize(to: argument)
    call.nextArgument += 1
    return call
  }

  @inline(never) @discardableResult
  package func run() throws -> Call {
    try callShim()
    if state.pointee.resultsLeft == 0 { end() }
    return self
  }

  /// `run` and `takeTensor` in one step, for the commonest kind of function.
  @inline(never)
  package func runForTensor() throws -> Tensor {
    try callShim()
    let handle = state.pointee.frame.results.pointee.object
    end()
    return Tensor(owning: handle)
  }

  /// ARC leaves no garbage, so the shim's requests to collect, wait and retry go unanswered.
  @inline(__always)
  private func callShim() throws {
    do {
      try requireLibtorch()
      state.pointee.frame.modes = ModeBlock.currentModes
      let error = atb_call(&state.pointee.frame)
      if _slowPath(error != nil || hasReturnedLoans) { try settle(error) }
    } catch {
      end()
      throw error
    }
  }

  @inline(__always)
  private var hasReturnedLoans: Bool { state.pointee.frame.flags & UInt64(ATB_RETURNED) != 0 }

  @inline(never)
  private func settle(_ error: UnsafeMutablePointer<atb_error>?) throws {
    let cause = error.map(Callback.cause)
    if hasReturnedLoans { Loan.dropReturned() }
    if let cause { throw cause }
  }

  @inline(__always)
  func take<T>(_ decode: (atb_value) -> T) -> T {
    let slot: UnsafeMutablePointer<atb_value> = state.pointee.frame.results
    let result = decode(slot.pointee)
    if slot.pointee.tag >= ATB_STRING { atb_value_free(slot) }
    state.pointee.frame.results = slot + 1
    state.pointee.resultsLeft &-= 1
    if state.pointee.resultsLeft == 0 { end() }
    return result
  }

  @inline(__always)
  private func end() { Arena.close(arena) }

  @inline(__always)
  private func allocate<T>(_ count: Int, of type: T.Type) -> UnsafeMutableBufferPointer<T> {
    .init(start: arena.pointee.allocate(count, of: type), count: count)
  }

  func encode<T>(_ list: [T], tag: Int = ATB_LIST, _ encodeItem: (T) -> atb_value) -> atb_value {
    let items = allocate(list.count, of: atb_value.self)
    for index in list.indices { items.initializeElement(at: index, to: encodeItem(list[index])) }
    return atb_value(tag, items.baseAddress, count: items.count)
  }

  @inline(__always)
  func encode<T>(optional: T?, _ encodeValue: (T) -> atb_value) -> atb_value {
    optional.map(encodeValue) ?? atb_value(ATB_NONE, 0)
  }

  func encode(tuple: [atb_value]) -> atb_value { encode(tuple, tag: ATB_TUPLE) { $0 } }

  func encode<Key, Item>(
    entries: some Sequence<(key: Key, value: Item)>, key: (Key) -> atb_value,
    value: (Item) -> atb_value
  ) -> atb_value {
    encode(entries.flatMap { [key($0.key), value($0.value)] }, tag: ATB_DICT) { $0 }
  }

  func encode(integers: [Int]) -> atb_value {
    let items = allocate(integers.count, of: Int.self)
    _ = items.initialize(fromContentsOf: integers)
    return atb_value(ATB_INTS, items.baseAddress, count: items.count)
  }

  func encode(text: String) -> atb_value {
    let bytes = allocate(text.utf8.count, of: UInt8.self)
    _ = bytes.initialize(fromContentsOf: text.utf8)
    return atb_value(ATB_STRING, bytes.baseAddress, count: bytes.count)
  }

  /// Swift may release a list's objects as soon as the list has been read.
  func encode(keeping object: Handle) -> atb_value {
    arena.pointee.keep(object)
    return atb_value(object)
  }
}
