import Torch

let x = try ones(2)
print(try x.ger(x))  // refused
print(ScalarType.qint8)  // refused
