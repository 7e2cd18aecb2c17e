// Backward passes, and how a part of the shim takes part in them.
#pragma once

#include "functions.h"

#include <atomic>
#include <functional>

namespace atb::runtime {

// As torch::autograd::backward, with a claim on the graph.
void run_backward(const std::vector<Tensor> &roots, const std::vector<Tensor> &gradients,
                  Optional<bool> retain_graph = {}, bool create_graph = false);

// If it is set, this is called before each pass.
inline std::atomic<void (*)()> before_backward{nullptr};

// For a hook. `finish` runs as the outermost pass ends, and is dropped if that fails.
void at_end_of_backward(std::function<void()> finish);

} // namespace atb::runtime
