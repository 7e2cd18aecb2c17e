// A new case of a public enum would stop these switches from compiling.

import Torch

switch try ones([1]).item() {
case .bool, .int, .complex: print("other")
case .float(let number): print(number)
}

switch try callOperator(name: "aten::numel", [.tensor(ones([3]))])[0] {
case .none, .bool, .float, .complex, .string, .device, .tensor, .object, .list, .tuple, .dictionary: print("other")
case .int(let number): print(number)
}
