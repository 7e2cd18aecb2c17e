extension NN {
  /// A type whose stored properties are layers, tensors, other models, and collections of those.
  ///
  /// A tensor is a parameter if it requires a gradient, and otherwise a buffer. The property `qProj`
  /// has the key `q_proj`, and one whose name starts with an underscore is left out.
  public protocol Model: Sendable {}

  /// A model of one input and one output, whose module can go wherever a built-in layer can.
  public protocol Layer: Model {
    /// Computes the output.
    func callAsFunction(_ input: Tensor) throws -> Tensor
  }
}

extension NN.Model {
  /// A new module that shares the layers and tensors which the properties have now.
  public var module: NN.Module {
    get throws { try moduleOfFields(self, parents: []) ?? NN.Module() }
  }
}

/// Gives nil for a value that holds no layer and no tensor. An object among `parents` has led here.
private func moduleOfFields(_ value: Any, parents: [ObjectIdentifier]) throws -> NN.Module? {
  let mirror = Mirror(reflecting: value)
  var parents = parents
  if mirror.displayStyle == .class {
    let identity = ObjectIdentifier(value as AnyObject)
    guard value is any NN.Model, !parents.contains(identity) else { return nil }
    parents.append(identity)
  }
  let name = value is any NN.Model ? "\(mirror.subjectType)" : "Module"
  var module = try (value as? any NN.Layer).map { layer in
    try NN.defineModule(name: name) { try $0.setForward { try layer($0) } }
  }
  for (key, item) in try fields(of: mirror) {
    if let tensor = item as? Tensor {
      module = try module ?? NN.Module(name: name)
      try module?.addTensor(key, tensor)
    } else if let child = try item as? NN.AnyModule ?? moduleOfFields(item, parents: parents) {
      module = try module ?? NN.Module(name: name)
      try module?.add(key, child)
    }
  }
  return module
}

private func fields(of mirror: Mirror) throws -> [(key: String, item: Any)] {
  let items = mirror.children.lazy.map { unwrapped($0.value) }
  switch mirror.displayStyle {
  case .collection:
    return items.first is any ScalarConvertible ? [] : items.enumerated().map { ("\($0)", $1) }
  case .dictionary:
    let pairs = items.compactMap { $0 as? (key: Any, value: Any) }
    return pairs.map { ("\($0.key)", unwrapped($0.value)) }.sorted { $0.key < $1.key }
  case .struct, .class, .tuple, .enum:
    let own = try zip(mirror.children, items).compactMap { child, item in
      try child.label.flatMap { label in
        label.hasPrefix("_") ? nil : (try fieldKey(String(label.trimmingPrefix("."))), item)
      }
    }
    return try (mirror.superclassMirror.map(fields) ?? []) + own
  default:
    return []
  }
}

private func unwrapped(_ value: Any) -> Any {
  let mirror = Mirror(reflecting: value)
  return mirror.displayStyle == .optional ? mirror.children.first?.value ?? value : value
}
