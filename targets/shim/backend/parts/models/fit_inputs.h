// Holds tensors to a compiled model's rules.
#pragma once

#include "../../functions/functions.h"
#include "input_rules.h"

namespace atb::runtime {

// Fails on a wrong count, dtype, device or shape. An input with other strides is copied.
std::vector<Tensor> fit_inputs(const InputRules &rules, at::TensorList inputs);

} // namespace atb::runtime
