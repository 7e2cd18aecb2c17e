// The readers of each format, which give a file's whole value.
#pragma once

#include "archives.h"
#include "rebuild.h"

#include <ATen/core/jit_type.h>

namespace atb::weights {

// torch_formats.cpp. A pickle may stand alone, or be the start of torch.save's legacy format.
IValue load_pickle(const Source &source, Loading &loading);
IValue load_torch_tar(const Source &source, Loading &loading);
// The value is in the member NAME.pkl, and its storages are in NAME/.
IValue load_torch_zip(const Source &source, const Archive &archive, const std::string &pickle_name,
                      Loading &loading);

// numpy.cpp
IValue load_npy(const Source &source, const Loading &loading);
IValue load_npz(const Source &source, const Archive &archive, Loading &loading);

// folders.cpp. The one file that holds a model's weights or their index.
std::string weights_in_folder(const std::string &folder);

// names.cpp. The tensors of a nested value, under dotted names.
Dict<std::string, Tensor> name_tensors(const IValue &value, const Loading &loading);

// The next `size` bytes, which the member must have.
inline at::Storage read_storage(MemberReader &reader, uint64_t size,
                                const runtime::Elements &elements) {
  if (reader.member().is_deflated)
    return runtime::fill_storage(size, elements, [&](char *into) { reader.read(into, size); });
  return runtime::load_storage(reader.source(), reader.member().offset + reader.position(), size,
                               elements);
}

inline bool has_ending(std::string_view name, std::string_view ending) {
  return name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending;
}

inline c10::impl::GenericDict new_dict() {
  return c10::impl::GenericDict(c10::AnyType::get(), c10::AnyType::get());
}

} // namespace atb::weights
