// The safetensors functions of libtorch-decls/runtime/safetensors.yaml, and what other loaders use.
#pragma once

#include "../../functions/functions.h"

namespace atb {
class Source;
}

namespace atb::runtime {

Dict<std::string, Tensor> load_safetensors(const std::string &path, Optional<c10::Device> device);
Dict<std::string, std::string> load_safetensors_metadata(const std::string &path);
void save_safetensors(const std::string &path, Dict<std::string, Tensor> tensors,
                      const Optional<Dict<std::string, std::string>> &metadata);
Dict<std::string, Tensor> load_safetensors_from_bytes(Bytes data, Optional<c10::Device> device);
Dict<std::string, std::string> safetensors_metadata_from_bytes(Bytes data);

// In the order of their data.
Dict<std::string, Tensor> safetensors_in(const Source &source, c10::Device device);

} // namespace atb::runtime
