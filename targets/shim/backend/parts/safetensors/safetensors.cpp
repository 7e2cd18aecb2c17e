// Tensors to and from safetensors files. The format is little-endian, as every supported host is.
#include "safetensors.h"

#include "../../functions/files.h"
#include "../../functions/helpers.h"
#include "../../functions/stored_tensors.h"
#include "header.h"

#include <c10/core/GradMode.h>

namespace atb::runtime {
namespace {

using namespace safetensors;

at::ScalarType dtype_of(const Entry &entry) {
  const char *name = find_dtype(entry.dtype)->in_libtorch;
  for (int64_t i = 0; i < count_of(As<at::ScalarType>{}); i++)
    if (strcmp(c10::toString(static_cast<at::ScalarType>(i)), name) == 0)
      return static_cast<at::ScalarType>(i);
  throw std::invalid_argument("tensor '" + entry.name + "' has the dtype " + entry.dtype +
                              ", which libtorch " TORCH_VERSION " lacks");
}

const Dtype &dtype_in_file(const std::string &name, const Tensor &tensor) {
  for (const Dtype &dtype : kDtypes)
    if (strcmp(c10::toString(tensor.scalar_type()), dtype.in_libtorch) == 0)
      return dtype;
  fail(ATB_KIND_VALUE, c10::str("tensor '", name, "' is ", dtype_name(tensor.scalar_type()),
                                ", for which safetensors has no dtype"));
}

// A file counts 4-bit numbers, where libtorch counts pairs of them along the last dimension.
Tensor load_entry(const Source &source, uint64_t data_start, const Entry &entry,
                  c10::Device device) {
  at::ScalarType dtype = dtype_of(entry);
  std::vector<int64_t> shape = entry.shape;
  if (find_dtype(entry.dtype)->bits == 4) {
    if (shape.empty() || shape.back() % 2)
      throw std::invalid_argument("tensor '" + entry.name + "' needs an even last dimension");
    shape.back() /= 2;
  }
  return dense_view(
      load_storage(source, data_start + entry.begin, entry.end - entry.begin, {dtype, device}),
      dtype, shape);
}

Entry make_entry(const std::string &name, const Tensor &tensor, uint64_t begin) {
  try {
    require_data(tensor);
  } catch (const std::runtime_error &problem) {
    fail(ATB_KIND_VALUE, "tensor '" + name + "': " + problem.what());
  }
  const Dtype &dtype = dtype_in_file(name, tensor);
  std::vector<int64_t> shape = tensor.sizes().vec();
  if (dtype.bits == 4) {
    shape.resize(std::max<size_t>(shape.size(), 1), 1);
    shape.back() *= 2;
  }
  return {name, dtype.name, shape, begin, begin + tensor.nbytes()};
}

// The header, and where the data starts.
std::pair<Header, uint64_t> read_header(const Source &source) {
  unsigned char bytes[kLengthBytes] = {};
  source.read(0, bytes, std::min(source.size(), kLengthBytes));
  uint64_t length = parse_length(bytes, source.size()), start = kLengthBytes + length;
  return {parse_header(source.text(kLengthBytes, length), source.size() - start), start};
}

Dict<std::string, std::string> metadata_in(const Source &source) {
  auto metadata =
      reading(source, FileKind::Safetensors, [&] { return read_header(source).first.metadata; });
  return {metadata.begin(), metadata.end()};
}

bool write_contents(FILE *file, const std::string &header, const std::vector<Tensor> &tensors) {
  bool written = fwrite(header.data(), 1, header.size(), file) == header.size();
  for (const Tensor &tensor : tensors) {
    Tensor plain = with_own_data(tensor).cpu().contiguous();
    written = written && (!plain.nbytes() || fwrite(plain.const_data_ptr(), 1, plain.nbytes(),
                                                    file) == plain.nbytes());
  }
  return written;
}

} // namespace

Dict<std::string, Tensor> safetensors_in(const Source &source, c10::Device device) {
  return reading(source, FileKind::Safetensors, [&] {
    auto [header, start] = read_header(source);
    Dict<std::string, Tensor> found;
    for (const Entry &entry : header.entries)
      found.emplace_back(entry.name, load_entry(source, start, entry, device));
    return found;
  });
}

Dict<std::string, Tensor> load_safetensors(const std::string &path, Optional<c10::Device> device) {
  return safetensors_in(open_source(path), target_device(device));
}

Dict<std::string, Tensor> load_safetensors_from_bytes(Bytes data, Optional<c10::Device> device) {
  return safetensors_in(Source(data.data, data.size), target_device(device));
}

Dict<std::string, std::string> load_safetensors_metadata(const std::string &path) {
  return metadata_in(open_source(path));
}

Dict<std::string, std::string> safetensors_metadata_from_bytes(Bytes data) {
  return metadata_in(Source(data.data, data.size));
}

void save_safetensors(const std::string &path, Dict<std::string, Tensor> tensors,
                      const Optional<Dict<std::string, std::string>> &metadata) {
  refuse_misleading_name(path, FileKind::Safetensors);
  // Wide elements go first, which aligns every tensor; the names then fix the order.
  std::sort(tensors.begin(), tensors.end(), [](const auto &a, const auto &b) {
    return std::make_pair(b.second.element_size(), a.first) <
           std::make_pair(a.second.element_size(), b.first);
  });
  Header header;
  std::vector<Tensor> ordered;
  for (const auto &[name, tensor] : tensors) {
    uint64_t begin = header.entries.empty() ? 0 : header.entries.back().end;
    header.entries.push_back(make_entry(name, ordered.emplace_back(tensor), begin));
  }
  if (metadata)
    header.metadata.insert(metadata->begin(), metadata->end());
  c10::NoGradGuard no_grad;
  try {
    std::string text = print_header(header);
    replace_file(path, [&](FILE *file) { return write_contents(file, text, ordered); });
  } catch (const std::invalid_argument &problem) {
    fail(ATB_KIND_VALUE, problem.what());
  }
}

} // namespace atb::runtime
