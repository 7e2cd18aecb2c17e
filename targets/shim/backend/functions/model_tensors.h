// What layers, TorchScript modules and exported programs all do to the tensors that they own.
#pragma once

#include "functions.h"

namespace atb::runtime {

// The keys for a WriteClaim on a model's tensors, and whether it must wait for every backward pass.
struct ModelKeys {
  void add(const Tensor &tensor);

  ClaimKeys keys;
  bool may_be_in_any_graph = false;
};

// A tensor on meta has no memory to copy into, so it takes the device and the values of `source`.
// It stays the same tensor, so ties, handles and optimisers follow. With `may_share`, it uses the
// source's own memory if nothing else does.
void fill_meta_tensor(const Tensor &tensor, const Tensor &source, bool may_share);

// Copies a state dict into a model's own tensors, and returns the missing and the unexpected names.
// It checks everything before it changes anything.
std::tuple<Strings, Strings> copy_state(const Dict<std::string, Tensor> &own,
                                        const Dict<std::string, Tensor> &state, bool strict);

// The first few names, and the count of the rest.
std::string some_of(const Strings &names);

} // namespace atb::runtime
