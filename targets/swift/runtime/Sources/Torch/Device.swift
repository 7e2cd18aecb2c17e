/// Where a tensor's elements are.
public struct Device: Hashable, Sendable, CustomStringConvertible {
  /// The kind of device.
  public var type: DeviceType
  /// Which device of that type, or nil for the current one.
  public var index: Int?

  /// Names a device of a type, or with no index the current one.
  public init(_ type: DeviceType, index: Int? = nil) {
    self.type = type
    self.index = index
  }

  /// The computer's own processor and memory.
  public static let cpu = Device(.cpu)
  /// The device whose tensors have a shape and no data.
  public static let meta = Device(.meta)
  /// Apple's GPU.
  public static let mps = Device(.mps)

  /// The NVIDIA GPU with that index.
  public static func cuda(_ index: Int) -> Device { Device(.cuda, index: index) }
  /// The Intel GPU with that index.
  public static func xpu(_ index: Int) -> Device { Device(.xpu, index: index) }

  /// The device's name, such as `cuda:0`.
  public var description: String { index.map { "\(type):\($0)" } ?? "\(type)" }
}
