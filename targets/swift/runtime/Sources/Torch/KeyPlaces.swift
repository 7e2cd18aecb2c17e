import Synchronization

/// Remembers where the keys of a few long dictionaries are, so that to look up each of them does not
/// take a square of the time. A dictionary is known only by its address, so a place is just a guess.
enum KeyPlaces {
  private static let leastIndexed = 64
  private static let mostKnown = 16
  private static let known = Mutex<[UInt: [String: Int]]>([:])

  static func find(_ key: Value, in pairs: [(key: Value, value: Value)]) -> Int? {
    guard pairs.count >= leastIndexed, case .string(let name) = key else {
      return pairs.firstIndex { $0.key == key }
    }
    let address = pairs.withUnsafeBytes { UInt(bitPattern: $0.baseAddress) }
    if let guess = known.withLock({ $0[address]?[name] }), guess < pairs.count,
      pairs[guess].key == key
    {
      return guess
    }
    guard let place = pairs.firstIndex(where: { $0.key == key }) else { return nil }
    var places: [String: Int] = [:]
    for (place, pair) in pairs.enumerated().reversed() {
      if case .string(let name) = pair.key { places[name] = place }
    }
    known.withLock {
      if $0.count >= mostKnown { $0.removeAll() }
      $0[address] = places
    }
    return place
  }
}
