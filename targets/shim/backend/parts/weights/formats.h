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

// The value of the pickle that the rest of the member is. It may name nothing outside itself.
IValue load_plain_pickle(MemberReader &reader, Loading &loading);

// numpy.cpp
IValue load_npy(const Source &source, Loading &loading);
IValue load_npz(const Source &source, const Archive &archive, Loading &loading);

// folders.cpp. The one file that holds a model's weights or their index.
std::string weights_in_folder(const std::string &folder);

// names.cpp. The tensors of a nested value, under dotted names.
Dict<std::string, Tensor> name_tensors(const IValue &value, const Loading &loading);

// The next `size` bytes, which the member must have. If they are copied, so that they are read, the
// member's checksum is compared.
inline at::Storage read_storage(MemberReader &reader, uint64_t size,
                                const runtime::Elements &elements) {
  uint64_t start = reader.position();
  at::Storage storage =
      reader.member().is_deflated
          ? runtime::fill_storage(size, elements, [&](char *into) { reader.read(into, size); })
          : runtime::load_storage(reader.source(), reader.member().offset + start, size, elements,
                                  [&](uint64_t from, char *into, uint64_t count) {
                                    reader.read_share(from, into, count);
                                  });
  reader.join_shares();
  if (reader.position() != start)
    reader.finish();
  return storage;
}

inline bool has_ending(std::string_view name, std::string_view ending) {
  return name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending;
}

// A number if it fits 64 bits, with or without a sign, and otherwise the digits.
IValue integer_value(const std::string &digits);

inline c10::impl::GenericDict new_dict() {
  return c10::impl::GenericDict(c10::AnyType::get(), c10::AnyType::get());
}

} // namespace atb::weights
