/// A dictionary that keeps the order of its entries, as Python's does.
///
/// Two keys that differ in a file can be equal Strings, since those compare in a normal form. Both
/// entries are then kept, and the subscript reaches the first.
public struct Dict<Key: Hashable, Item> {
  /// A key and its value.
  public typealias Element = (key: Key, value: Item)

  private var entries: [Element] = []
  private var places: [Key: Int] = [:]

  /// Makes an empty dictionary.
  public init() {}

  /// A repeated key keeps its first place, and its last value.
  public init(_ entries: some Sequence<(Key, Item)>) {
    for (key, value) in entries { self[key] = value }
  }

  /// The entries of a Dictionary, in the order of their keys.
  public init(_ dictionary: [Key: Item]) where Key: Comparable {
    self.init(returned: dictionary.sorted { $0.key < $1.key })
  }

  init(returned entries: [Element]) {
    self.entries = entries
    places = Dictionary(zip(entries.map(\.key), 0...)) { first, _ in first }
  }

  /// The keys, in order.
  public var keys: [Key] { entries.map(\.key) }
  /// The values, in the order of their keys.
  public var values: [Item] { entries.map(\.value) }
  /// The number of entries.
  public var count: Int { entries.count }
  /// Whether there are no entries.
  public var isEmpty: Bool { entries.isEmpty }

  /// Setting a new key appends an entry, and setting nil removes one.
  public subscript(key: Key) -> Item? {
    get { places[key].map { entries[$0].value } }
    set {
      guard let newValue else {
        if places[key] != nil { self = filter { $0.key != key } }
        return
      }
      if let place = places[key] {
        entries[place].value = newValue
      } else {
        places[key] = entries.count
        entries.append((key, newValue))
      }
    }
  }

  /// Returns the entries that pass a test, in order.
  public func filter(_ isIncluded: (Element) throws -> Bool) rethrows -> Self {
    Self(returned: try entries.filter(isIncluded))
  }

  /// Returns the same keys, each with its value transformed.
  public func mapValues<T>(_ transform: (Item) throws -> T) rethrows -> Dict<Key, T> {
    Dict<Key, T>(returned: try entries.map { ($0.key, try transform($0.value)) })
  }
}

// It is no Collection, whose subscript by position would be taken for one by an Int key.
extension Dict: Sequence {
  /// Goes through the entries in order.
  public func makeIterator() -> IndexingIterator<[Element]> { entries.makeIterator() }
}

extension Dict: ExpressibleByDictionaryLiteral {
  /// Keeps the order of the literal's entries.
  public init(dictionaryLiteral entries: (Key, Item)...) { self.init(entries) }
}

extension Dict: Sendable where Key: Sendable, Item: Sendable {}

extension Dict: Equatable where Item: Equatable {
  /// Whether both have the same entries in the same order.
  public static func == (left: Self, right: Self) -> Bool { left.elementsEqual(right, by: ==) }
}

extension Dict: CustomStringConvertible {
  /// The entries, as a dictionary literal.
  public var description: String {
    let items = entries.map { "\(String(reflecting: $0.key)): \($0.value)" }
    return "[\(isEmpty ? ":" : items.joined(separator: ", "))]"
  }
}
