/// Reads the tensors of a safetensors file onto the CPU.
public func loadSafetensors(_ path: String) throws -> [String: Tensor] {
  try naming("loadSafetensors") {
    let (names, tensors) = try Internal.readSafetensors(path)
    return try dictionary(names, tensors, from: path)
  }
}

/// Reads the metadata of a safetensors file.
public func loadSafetensorsMetadata(_ path: String) throws -> [String: String] {
  try naming("loadSafetensorsMetadata") {
    let (keys, values) = try Internal.readSafetensorsMetadata(path)
    return try dictionary(keys, values, from: path)
  }
}

/// Writes a safetensors file, which replaces an old one only once it is whole.
public func saveSafetensors(
  _ tensors: [String: Tensor], to path: String, metadata: [String: String] = [:]
) throws {
  let tensors = tensors.sorted { $0.key < $1.key }
  let metadata = metadata.sorted { $0.key < $1.key }
  try naming("saveSafetensors") {
    try Internal.writeSafetensors(
      path: path, names: tensors.map(\.key), tensors.map(\.value), keys: metadata.map(\.key),
      values: metadata.map(\.value))
  }
}

/// Names that differ in a file can be equal Strings, since those compare in a normal form.
private func dictionary<T>(_ keys: [String], _ values: [T], from path: String) throws -> [String: T]
{
  try Dictionary(zip(keys, values)) { _, _ in
    throw TorchError(.runtime, "\(path) has two names that are equal as Swift strings")
  }
}
