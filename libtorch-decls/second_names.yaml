# Names for operators that libtorch registers outside aten. Each is used only where the operator's
# first name is another's too, as when all of `quantized` is bound. A row for a namespace renames it.
_quantized: quantized_internal
quantized::add_out: quantized_add_out_legacy
quantized::add_relu_out: quantized_add_relu_out_legacy
quantized::add_scalar: quantized_add_scalar_legacy
quantized::add_scalar_out: quantized_add_scalar_out_legacy
quantized::mul_out: quantized_mul_out_legacy
quantized::mul_relu_out: quantized_mul_relu_out_legacy
quantized::mul_scalar: quantized_mul_scalar_legacy
quantized::mul_scalar_out: quantized_mul_scalar_out_legacy
quantized::batch_norm: quantized_batch_norm_op
quantized::max_pool1d: quantized_max_pool1d_op
quantized::max_pool2d: quantized_max_pool2d_op
