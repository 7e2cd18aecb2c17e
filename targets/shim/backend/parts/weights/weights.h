// The functions of libtorch-decls/runtime/weights.yaml, which says what each does.
#pragma once

#include "../../functions/functions.h"

namespace atb::runtime {

Dict<std::string, Tensor> load_tensors(const std::string &path, Optional<c10::Device> device);
Dict<std::string, Tensor> load_tensors_from_bytes(Bytes data, Optional<c10::Device> device);
Dict<std::string, Tensor> map_tensors(const std::string &path);

c10::IValue load_checkpoint(const std::string &path, Optional<c10::Device> device);
c10::IValue load_checkpoint_from_bytes(Bytes data, Optional<c10::Device> device);
c10::IValue map_checkpoint(const std::string &path);
void save_checkpoint(const std::string &path, const c10::IValue &value);

} // namespace atb::runtime
