/// Where a tensor's elements are.
public struct Device: Hashable, Sendable, CustomStringConvertible {
  public var type: DeviceType
  /// Which device of that type, or nil for the current one.
  public var index: Int?

  public init(_ type: DeviceType, index: Int? = nil) {
    self.type = type
    self.index = index
  }

  public static let cpu = Device(.cpu)
  public static let meta = Device(.meta)
  public static let mps = Device(.mps)

  public static func cuda(_ index: Int) -> Device { Device(.cuda, index: index) }
  public static func xpu(_ index: Int) -> Device { Device(.xpu, index: index) }

  public var description: String { index.map { "\(type):\($0)" } ?? "\(type)" }
}
