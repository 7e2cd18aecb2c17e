# What each enum and each of its members stands for. A sentence completes one that starts with the
# name. They are model-written, and are not PyTorch's. The suite `hover` checks that none is missing or unused.
AttentionBackend:
  doc: is a way to compute scaled_dot_product_attention.
  members:
    Math: is the plain formula, which takes any input.
    Flash: is FlashAttention, which never stores all the scores.
    Efficient: is the fused kernel that saves memory on a GPU.
    Cudnn: is cuDNN's kernel.
DeviceType:
  doc: is a kind of device that can hold tensors.
  members:
    CPU: is the host's processor and memory.
    CUDA: is an NVIDIA GPU, or an AMD one in a ROCm build.
    MKLDNN: &reserved is reserved, and holds no tensors.
    OPENGL: *reserved
    OPENCL: *reserved
    IDEEP: *reserved
    HIP: is AMD's HIP; a ROCm build calls its GPUs CUDA.
    FPGA: is a programmable gate array.
    MAIA: is Microsoft's accelerator.
    XLA: is a device behind the XLA compiler, such as a TPU.
    Vulkan: is a GPU behind Vulkan.
    Metal: is the GPU of iOS; a Mac's is MPS.
    XPU: is an Intel GPU.
    MPS: is a Mac's GPU.
    Meta: keeps shapes and types, and no data.
    HPU: is Intel's Gaudi accelerator.
    VE: is NEC's vector engine.
    Lazy: records operations, to compile them later.
    IPU: is Graphcore's accelerator.
    MTIA: is Meta's accelerator.
    PrivateUse1: is a device that an extension adds.
ErrorKind:
  doc: says what sort of failure an error is.
  members:
    Runtime: is any failure that has no other kind.
    Value: is an argument with a bad value.
    Index: is an index or a dimension that is out of range.
    Type: is an argument of the wrong type.
    NotImplemented: is a case that has no kernel.
    LinearAlgebra: is a matrix that cannot be factored or solved.
    OutOfMemory: is an allocation that failed.
    MissingBackend: is a type of device that this libtorch was built without.
    Handle: is an object that was released, or is absent.
    Load: is a libtorch that does not load, or does not match the shim or the binding.
Layout:
  doc: is how a tensor's elements are stored.
  members:
    Strided: stores every element, with a step for each dimension.
    Sparse: stores some elements, each with its coordinates.
    SparseCsr: stores some elements, row by row.
    Mkldnn: is oneDNN's own order.
    SparseCsc: stores some elements, column by column.
    SparseBsr: stores some blocks, row by row.
    SparseBsc: stores some blocks, column by column.
    Jagged: stores rows of different lengths.
MemoryFormat:
  doc: is the order of a tensor's dimensions in memory.
  members:
    Contiguous: has the last dimension vary fastest.
    Preserve: keeps the input's order.
    ChannelsLast: has the channels of images vary fastest.
    ChannelsLast3d: has the channels of volumes vary fastest.
QScheme:
  doc: is how a quantised tensor's integers map to real numbers.
  members:
    PER_TENSOR_AFFINE: has one scale and one zero point.
    PER_CHANNEL_AFFINE: has a scale and a zero point for each channel.
    PER_TENSOR_SYMMETRIC: has one scale, and a range centred on zero.
    PER_CHANNEL_SYMMETRIC: has a scale for each channel, and ranges centred on zero.
    PER_CHANNEL_AFFINE_FLOAT_QPARAMS: has a scale and a fractional zero point for each channel.
ReduceOp:
  doc: is how the ranks' values are combined.
  members:
    Sum: adds them.
    Average: takes their mean.
    Product: multiplies them.
    Min: takes the least.
    Max: takes the greatest.
    BitAnd: keeps the bits that all of them have.
    BitOr: keeps the bits that any of them has.
    BitXor: keeps the bits that an odd number of them have.
Reduction:
  doc: is how a batch's losses are combined.
  members:
    None: leaves them apart.
    Mean: averages them.
    Sum: adds them up.
ScalarType:
  doc: is the type of a tensor's elements, which Python calls its dtype.
  members:
    Bool: is true or false, in a byte.
    Byte: is an unsigned integer of 8 bits.
    Char: is a signed integer of 8 bits.
    Short: is a signed integer of 16 bits.
    Int: is a signed integer of 32 bits.
    Long: is a signed integer of 64 bits.
    Half: is a float of 16 bits.
    BFloat16: is a float of 16 bits, with the range of one of 32.
    Float: is a float of 32 bits.
    Double: is a float of 64 bits.
    ComplexHalf: is a complex number of two 16-bit floats.
    BComplex32: is a complex number of two bfloat16 parts.
    ComplexFloat: is a complex number of two 32-bit floats.
    ComplexDouble: is a complex number of two 64-bit floats.
    Float8_e5m2: is a float of 8 bits, 5 of them the exponent.
    Float8_e5m2fnuz: is a float of 8 bits, 5 of them the exponent, with no infinity or negative zero.
    Float8_e4m3fn: is a float of 8 bits, 4 of them the exponent, with no infinity.
    Float8_e4m3fnuz: is a float of 8 bits, 4 of them the exponent, with no infinity or negative zero.
    Float8_e8m0fnu: is a power of two in 8 bits, for scales.
    Float4_e2m1fn_x2: is two floats of 4 bits in a byte.
    QInt8: is a quantised signed integer of 8 bits.
    QUInt8: is a quantised unsigned integer of 8 bits.
    QInt32: is a quantised signed integer of 32 bits.
    QUInt4x2: is two quantised integers of 4 bits in a byte.
    QUInt2x4: is four quantised integers of 2 bits in a byte.
    Bits1x8: is eight raw bits in a byte.
    Bits2x4: is four raw fields of 2 bits in a byte.
    Bits4x2: is two raw fields of 4 bits in a byte.
    Bits8: is 8 raw bits.
    Bits16: is 16 raw bits.
    UInt16: is an unsigned integer of 16 bits, which few operators take.
    UInt32: is an unsigned integer of 32 bits, which few operators take.
    UInt64: is an unsigned integer of 64 bits, which few operators take.
    UInt1: marks an unsigned integer of 1 bit, for extensions.
    UInt2: marks an unsigned integer of 2 bits, for extensions.
    UInt3: marks an unsigned integer of 3 bits, for extensions.
    UInt4: marks an unsigned integer of 4 bits, for extensions.
    UInt5: marks an unsigned integer of 5 bits, for extensions.
    UInt6: marks an unsigned integer of 6 bits, for extensions.
    UInt7: marks an unsigned integer of 7 bits, for extensions.
    Int1: marks a signed integer of 1 bit, for extensions.
    Int2: marks a signed integer of 2 bits, for extensions.
    Int3: marks a signed integer of 3 bits, for extensions.
    Int4: marks a signed integer of 4 bits, for extensions.
    Int5: marks a signed integer of 5 bits, for extensions.
    Int6: marks a signed integer of 6 bits, for extensions.
    Int7: marks a signed integer of 7 bits, for extensions.
