// Swift's values as the shim's, and back. Those that need memory are written by Call.

internal import CTorch

extension atb_value {
  @inline(__always)
  init(_ tag: Int, _ integer: Int, count: Int = 0) {
    self.init()
    self.tag = Int64(tag)
    self.integer = Int64(integer)
    self.count = Int64(count)
  }

  @inline(__always)
  init(_ tag: Int, _ data: UnsafeRawPointer?, count: Int) {
    self.init(tag, Int(bitPattern: data), count: count)
  }

  /// An absent object passes for None as an argument, but never for a new axis as an index.
  @inline(__always)
  init(_ object: Handle) {
    self.init(ATB_HANDLE, Int(truncatingIfNeeded: object.handle))
  }

  @inline(__always)
  init(number: some ScalarConvertible) { self.init(number.scalar) }

  init(_ device: Device) {
    self.init(ATB_DEVICE, device.type.rawValue, count: device.index ?? -1)
  }

  @inline(__always)
  init(_ scalar: Scalar) {
    switch scalar {
    case .bool(let value): self.init(ATB_BOOL, value ? 1 : 0)
    case .int(let value): self.init(ATB_INT, value)
    case .unsigned(let value): self.init(ATB_UNSIGNED, Int(truncatingIfNeeded: value))
    case .float(let value):
      self.init(ATB_FLOAT, 0)
      real = value
    case .complex(let value):
      self.init(ATB_COMPLEX, 0)
      real = value.real
      imaginary = value.imaginary
    }
  }

  var object: atb_handle { tag == ATB_HANDLE || tag == ATB_OBJECT ? handle : 0 }

  var device: Device {
    Device(DeviceType(rawValue: Int(integer)), index: count < 0 ? nil : Int(count))
  }

  var text: String {
    String(decoding: UnsafeRawBufferPointer(start: data, count: Int(count)), as: UTF8.self)
  }

  var items: UnsafeBufferPointer<atb_value> {
    UnsafeBufferPointer(start: data?.assumingMemoryBound(to: atb_value.self), count: Int(count))
  }

  var bytes: [UInt8] { Array(UnsafeRawBufferPointer(start: data, count: Int(count))) }

  @inline(__always)
  func optional<T>(_ decode: (atb_value) -> T) -> T? { tag == ATB_NONE ? nil : decode(self) }

  func entries<Key, Item>(
    key: (atb_value) -> Key, value: (atb_value) -> Item
  ) -> [(key: Key, value: Item)] {
    (0..<items.count / 2).map { (key(items[2 * $0]), value(items[2 * $0 + 1])) }
  }

  var scalar: Scalar {
    switch Int(tag) {
    case ATB_BOOL: .bool(integer != 0)
    case ATB_INT: .int(Int(integer))
    case ATB_FLOAT: .float(real)
    case ATB_UNSIGNED: .unsigned(UInt64(bitPattern: integer))
    default: .complex(Complex128(real: real, imaginary: imaginary))
    }
  }

  var otherObject: Handle {
    switch Int(count) {
    case ATB_OBJECT_GENERATOR: Generator(owning: handle)
    case ATB_OBJECT_STORAGE: Storage(owning: handle)
    case ATB_OBJECT_STREAM: Stream(owning: handle)
    default: ScriptObject(owning: handle)
    }
  }
}
