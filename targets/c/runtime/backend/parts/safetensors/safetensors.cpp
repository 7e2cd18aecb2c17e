// Tensors to and from safetensors files. The format is little-endian, as every supported host is.
#include "../../functions/files.h"
#include "../../functions/helpers.h"
#include "header.h"

#include <ATen/ops/empty.h>
#include <c10/core/GradMode.h>

#include <numeric>
#include <sys/stat.h>

namespace atb::runtime {
namespace {

using namespace safetensors;
using File = std::unique_ptr<FILE, int (*)(FILE *)>;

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
Tensor make_tensor(const Entry &entry) {
  at::ScalarType dtype = dtype_of(entry);
  std::vector<int64_t> shape = entry.shape;
  if (find_dtype(entry.dtype)->bits == 4) {
    if (shape.empty() || shape.back() % 2)
      throw std::invalid_argument("tensor '" + entry.name + "' needs an even last dimension");
    shape.back() /= 2;
  }
  return at::empty(shape, at::TensorOptions(dtype));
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

void read_exactly(FILE *file, void *into, size_t size) {
  if (size && fread(into, 1, size, file) != size)
    throw std::invalid_argument("the file is truncated, or cannot be read");
}

// Calls `use` with the header, and the file at the start of its data.
template <class Use> auto with_file(const std::string &path, Use use) {
  File file(fopen(checked_path(path), "rbe"), fclose);
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0)
    fail_on_file(path);
  try {
    auto size = static_cast<uint64_t>(status.st_size);
    unsigned char length[kLengthBytes] = {};
    read_exactly(file.get(), length, std::min(size, kLengthBytes));
    std::string text(parse_length(length, size), '\0');
    read_exactly(file.get(), text.data(), text.size());
    return use(parse_header(text, size - kLengthBytes - text.size()), file.get());
  } catch (const std::invalid_argument &problem) {
    refuse_other_kinds(path, FileKind::Safetensors);
    fail(ATB_KIND_RUNTIME, path + ": " + problem.what());
  }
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

NamedTensors read_safetensors(const std::string &path) {
  return with_file(path, [](const Header &header, FILE *file) {
    NamedTensors found;
    for (const Entry &entry : header.entries) {
      Tensor tensor = make_tensor(entry);
      auto *bytes = static_cast<uint8_t *>(tensor.data_ptr());
      read_exactly(file, bytes, tensor.nbytes());
      if (tensor.scalar_type() == at::kBool)
        std::transform(bytes, bytes + tensor.nbytes(), bytes,
                       [](uint8_t byte) { return byte != 0; });
      std::get<0>(found).push_back(entry.name);
      std::get<1>(found).push_back(std::move(tensor));
    }
    return found;
  });
}

std::tuple<Strings, Strings> read_safetensors_metadata(const std::string &path) {
  return with_file(path, [](const Header &header, FILE *) {
    std::tuple<Strings, Strings> found;
    for (const auto &[key, value] : header.metadata) {
      std::get<0>(found).push_back(key);
      std::get<1>(found).push_back(value);
    }
    return found;
  });
}

void write_safetensors(const std::string &path, StringList names, at::TensorList tensors,
                       StringList keys, StringList values) {
  if (names.size() != tensors.size() || keys.size() != values.size())
    fail(ATB_KIND_VALUE, "each tensor needs a name, and each key a value");
  // Wide elements go first, which aligns every tensor; the names then fix the order.
  std::vector<size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return std::make_pair(tensors[b].element_size(), names[a]) <
           std::make_pair(tensors[a].element_size(), names[b]);
  });
  Header header;
  std::vector<Tensor> ordered;
  for (size_t i : order) {
    uint64_t begin = header.entries.empty() ? 0 : header.entries.back().end;
    header.entries.push_back(make_entry(names[i], ordered.emplace_back(tensors[i]), begin));
  }
  for (size_t i = 0; i < keys.size(); i++)
    header.metadata[keys[i]] = values[i];
  c10::NoGradGuard no_grad;
  try {
    std::string text = print_header(header);
    replace_file(path, [&](FILE *file) { return write_contents(file, text, ordered); });
  } catch (const std::invalid_argument &problem) {
    fail(ATB_KIND_VALUE, problem.what());
  }
}

} // namespace atb::runtime
