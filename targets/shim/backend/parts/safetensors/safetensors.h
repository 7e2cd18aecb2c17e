// The safetensors functions of libtorch-decls/runtime/safetensors.yaml, and what other loaders use.
#pragma once

#include "../../functions/functions.h"

namespace atb {
class Source;
}

namespace atb::runtime {

NamedTensors read_safetensors(const std::string &path);
std::tuple<Strings, Strings> read_safetensors_metadata(const std::string &path);
void write_safetensors(const std::string &path, StringList names, at::TensorList tensors,
                       StringList keys, StringList values);

Dict<std::string, Tensor> load_safetensors_from_bytes(Bytes data, Optional<c10::Device> device);
Dict<std::string, std::string> safetensors_metadata_from_bytes(Bytes data);

// In the order of their data.
Dict<std::string, Tensor> safetensors_in(const Source &source, c10::Device device);

} // namespace atb::runtime
