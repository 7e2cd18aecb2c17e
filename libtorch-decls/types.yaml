# What the types and words of a schema mean.

# Each schema type, and the kind of value that carries it. A new type of a known kind needs a line
# here and a conversion in the shim's convert.h. The enums of the headers need no line.
types:
  Any: any
  Bytes: bytes
  Device: device
  DeviceIndex: int
  Dimname: string
  ExportedModel: object
  Generator: object
  Loan: loan
  Scalar: scalar
  ScriptModule: object
  ScriptObject: object
  Storage: object
  Stream: object
  SymBool: bool
  SymFloat: float
  SymInt: int
  Tensor: object
  bool: bool
  complex: scalar
  float: float
  int: int
  str: string

# An `int` argument with one of these names holds a member of that enum.
enum_arguments:
  reduction: Reduction

# Defaults that are no enum member's own name.
words:
  contiguous_format: Contiguous
  preserve_format: Preserve
  sparse_coo: Sparse

# Enum members that users know by another name.
member_names:
  ScalarType.Byte: uint8
  ScalarType.Char: int8
  ScalarType.Short: int16
  ScalarType.Int: int32
  ScalarType.Long: int64
  ScalarType.Half: float16
  ScalarType.Float: float32
  ScalarType.Double: float64
  ScalarType.ComplexHalf: complex32
  ScalarType.ComplexFloat: complex64
  ScalarType.ComplexDouble: complex128

# Where members share one namespace, each is prefixed with its enum's name, or with this.
member_prefixes:
  DeviceType: device
  ErrorKind: kind
  QScheme: qscheme
  ScalarType: ""
