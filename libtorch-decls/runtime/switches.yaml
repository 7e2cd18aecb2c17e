# The state of the process that PyTorch users set. Each switch holds for every thread.
header: functions/switches.h

enums:
  AttentionBackend: [Math, Flash, Efficient, Cudnn]

functions:
  - func: rng_state(Device? device=None) -> Tensor
    doc: returns the state of a device's default generator, by default the CPU's.
  - func: set_rng_state(Tensor state, Device? device=None) -> ()
    doc: puts a device's default generator back in an earlier state.
  - func: set_deterministic_algorithms(bool enabled, bool warn_only=False) -> ()
    doc: sets whether operators use deterministic kernels, and fail where they have none.
  - func: uses_deterministic_algorithms() -> bool
    doc: tells whether operators use deterministic kernels, and fail where they have none.
  - func: set_anomaly_detection(bool enabled) -> ()
    doc: sets whether backward fails at the first operator whose gradient has a NaN.
  - func: uses_anomaly_detection() -> bool
    doc: tells whether backward fails at the first operator whose gradient has a NaN.
  - func: set_cudnn_benchmark(bool enabled) -> ()
    doc: sets whether cuDNN times its convolutions, and keeps the fastest for each shape.
  - func: uses_cudnn_benchmark() -> bool
    doc: tells whether cuDNN times its convolutions, and keeps the fastest for each shape.
  - func: set_cudnn_deterministic(bool enabled) -> ()
    doc: sets whether cuDNN uses only deterministic convolutions.
  - func: uses_cudnn_deterministic() -> bool
    doc: tells whether cuDNN uses only deterministic convolutions.
  - func: set_cudnn_tf32(bool enabled) -> ()
    doc: sets whether cuDNN may compute float32 convolutions in TF32.
  - func: uses_cudnn_tf32() -> bool
    doc: tells whether cuDNN may compute float32 convolutions in TF32.
  - func: set_matmul_tf32(bool enabled) -> ()
    doc: sets whether CUDA may compute float32 matrix products in TF32.
  - func: uses_matmul_tf32() -> bool
    doc: tells whether CUDA may compute float32 matrix products in TF32.
  - func: set_matmul_precision(str precision) -> ()
    doc: sets how exact float32 matrix products must be, as highest, high or medium.
  - func: matmul_precision() -> str
    doc: returns how exact float32 matrix products must be.
  - func: set_attention_backend(AttentionBackend backend, bool enabled) -> ()
    doc: sets whether scaled_dot_product_attention may use a back end.
  - func: uses_attention_backend(AttentionBackend backend) -> bool
    doc: tells whether scaled_dot_product_attention may use a back end.
  - func: set_flush_denormal(bool enabled) -> bool
    doc: sets whether operators take denormal numbers for zero, and tells whether the processor can. The host's own arithmetic is left alone.
    header: core/denormals.h
  - func: set_default_dtype(ScalarType dtype) -> ()
    doc: sets the type of new floating-point tensors and layers.
  - func: default_dtype() -> ScalarType
    doc: returns the type of new floating-point tensors and layers.
