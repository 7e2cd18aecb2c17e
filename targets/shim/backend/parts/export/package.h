// The zip archive that torch.export.save writes.
#pragma once

#include "../../functions/functions.h"
#include "../../functions/source.h"

namespace atb::program {

struct Member;

// What a model's file holds besides its tensors. It is kept as it was read, to be written again.
struct Documents {
  std::string model, sample_inputs;
  Dict<std::string, std::string> extra_files = {};
  c10::Device home = c10::kCPU;
};

// read_package.cpp. These throw std::invalid_argument.
Documents read_documents(const Source &source, const std::string &name);
// The tensors on `home` go to `device`.
std::vector<Member> read_members(const Source &source, const std::string &name, c10::Device home,
                                 c10::Device device);
// The parameters and buffers, for load_tensors.
Dict<std::string, at::Tensor> weights_in(const Source &source, c10::Device device);

// write_package.cpp
void write_package(const std::string &path, const Documents &documents,
                   const std::vector<Member> &members);

} // namespace atb::program
