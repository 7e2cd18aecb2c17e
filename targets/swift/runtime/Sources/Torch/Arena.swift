internal import CTorch

/// The memory of one call, and the objects that must outlive it. It lies at the start of its own
/// first block, which is the thread's buffer unless an enclosing call has that.
struct Arena {
  private typealias Link = (previous: UnsafeMutableRawPointer?, object: Unmanaged<Handle>?)

  // A thread's buffer starts as zeros, and `close` leaves all but `next` and `room` so.
  private var isOpen = true
  private var isOnHeap = true
  private var next: UnsafeMutableRawPointer
  private var room = ATB_SWIFT_BUFFER_BYTES
  /// The newest of the further blocks, and of the kept objects. Each starts with a Link.
  private var blocks: UnsafeMutableRawPointer?
  private var kept: UnsafeMutableRawPointer?

  /// The `size` bytes that follow the arena are the caller's.
  @inline(__always)
  static func open(reserving size: Int) -> UnsafeMutablePointer<Arena> {
    let memory: UnsafeMutableRawPointer = atb_swift_thread_buffer()
    let arena = memory.assumingMemoryBound(to: Arena.self)
    let used = MemoryLayout<Arena>.stride &+ size
    guard _fastPath(!arena.pointee.isOpen && used <= ATB_SWIFT_BUFFER_BYTES) else {
      return openOnHeap(using: used)
    }
    arena.pointee.isOpen = true
    arena.pointee.next = memory + used
    arena.pointee.room = ATB_SWIFT_BUFFER_BYTES &- used
    return arena
  }

  @inline(never)
  private static func openOnHeap(using used: Int) -> UnsafeMutablePointer<Arena> {
    let memory = UnsafeMutableRawPointer.allocate(
      byteCount: used + ATB_SWIFT_BUFFER_BYTES, alignment: 8)
    return memory.initializeMemory(as: Arena.self, to: Arena(next: memory + used))
  }

  @inline(__always)
  static func close(_ arena: UnsafeMutablePointer<Arena>) {
    if arena.pointee.isOnHeap || arena.pointee.kept != nil || arena.pointee.blocks != nil {
      emptyAndClose(arena)
    } else {
      arena.pointee.isOpen = false
    }
  }

  @inline(never)
  private static func emptyAndClose(_ arena: UnsafeMutablePointer<Arena>) {
    while let link = arena.pointee.kept?.load(as: Link.self) {
      arena.pointee.kept = link.previous
      link.object?.release()
    }
    while let block = arena.pointee.blocks {
      arena.pointee.blocks = block.load(as: Link.self).previous
      block.deallocate()
    }
    arena.pointee.isOpen = false
    if arena.pointee.isOnHeap { arena.deallocate() }
  }

  @inline(__always)
  mutating func allocate<T>(_ count: Int, of _: T.Type) -> UnsafeMutablePointer<T> {
    let size = (count * MemoryLayout<T>.stride + 7) & ~7
    guard size <= room else { return addBlock(size).bindMemory(to: T.self, capacity: count) }
    defer { (next, room) = (next + size, room - size) }
    return next.bindMemory(to: T.self, capacity: count)
  }

  mutating func keep(_ object: Handle) {
    let link = allocate(1, of: Link.self)
    link.initialize(to: (kept, .passRetained(object)))
    kept = UnsafeMutableRawPointer(link)
  }

  private mutating func addBlock(_ size: Int) -> UnsafeMutableRawPointer {
    let start = MemoryLayout<Link>.stride
    let block = UnsafeMutableRawPointer.allocate(
      byteCount: start + size + ATB_SWIFT_BUFFER_BYTES, alignment: 8)
    block.initializeMemory(as: Link.self, to: (blocks, nil))
    (blocks, next, room) = (block, block + start + size, ATB_SWIFT_BUFFER_BYTES)
    return block + start
  }
}
