// Tensors to and from safetensors files. The format is little-endian, as every supported host is.
#include "../../functions/functions.h"
#include "header.h"

#include <ATen/ops/empty.h>
#include <c10/core/GradMode.h>

#include <cerrno>
#include <numeric>
#include <sys/stat.h>
#include <unistd.h>

namespace atb::runtime {
namespace {

using namespace safetensors;
using File = std::unique_ptr<FILE, int (*)(FILE *)>;

// By libtorch's name, since a release may lack some.
constexpr std::pair<const char *, const char *> kDtypes[] = {
    {"BOOL", "Bool"},          {"U8", "Byte"},          {"I8", "Char"},
    {"I16", "Short"},          {"I32", "Int"},          {"I64", "Long"},
    {"U16", "UInt16"},         {"U32", "UInt32"},       {"U64", "UInt64"},
    {"F16", "Half"},           {"F32", "Float"},        {"F64", "Double"},
    {"BF16", "BFloat16"},      {"C64", "ComplexFloat"}, {"F8_E4M3", "Float8_e4m3fn"},
    {"F8_E5M2", "Float8_e5m2"}};

at::ScalarType dtype_named(const std::string &name) {
  for (const auto &[in_file, in_libtorch] : kDtypes)
    for (int64_t i = 0; name == in_file && i < count_of(As<at::ScalarType>{}); i++)
      if (strcmp(c10::toString(static_cast<at::ScalarType>(i)), in_libtorch) == 0)
        return static_cast<at::ScalarType>(i);
  throw std::invalid_argument("this libtorch has no dtype for " + name);
}

const char *name_of(at::ScalarType dtype) {
  for (const auto &[in_file, in_libtorch] : kDtypes)
    if (strcmp(c10::toString(dtype), in_libtorch) == 0)
      return in_file;
  fail(ATB_KIND_VALUE, c10::str("safetensors has no dtype for ", dtype));
}

[[noreturn]] void fail_on(const std::string &path) {
  fail(ATB_KIND_RUNTIME, path + ": " + std::generic_category().message(errno));
}

void read_exactly(FILE *file, void *into, size_t size) {
  if (size && fread(into, 1, size, file) != size)
    throw std::invalid_argument("the file is truncated, or cannot be read");
}

// Calls `use` with the header, and the file at the start of its data.
template <class Use> auto with_file(const std::string &path, Use use) {
  File file(fopen(checked_path(path), "rb"), fclose);
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0)
    fail_on(path);
  try {
    auto size = static_cast<uint64_t>(status.st_size);
    unsigned char length[kLengthBytes] = {};
    read_exactly(file.get(), length, std::min(size, kLengthBytes));
    std::string text(parse_length(length, size), '\0');
    read_exactly(file.get(), text.data(), text.size());
    return use(parse_header(text, size - kLengthBytes - text.size()), file.get());
  } catch (const std::invalid_argument &problem) {
    fail(ATB_KIND_RUNTIME, path + ": " + problem.what());
  }
}

bool write_contents(FILE *file, const std::string &header, const std::vector<Tensor> &tensors) {
  bool written = fwrite(header.data(), 1, header.size(), file) == header.size();
  for (const Tensor &tensor : tensors) {
    Tensor plain = tensor.cpu().resolve_conj().resolve_neg().contiguous();
    written = written && (!plain.nbytes() || fwrite(plain.const_data_ptr(), 1, plain.nbytes(),
                                                    file) == plain.nbytes());
  }
  return written && fflush(file) == 0 && fsync(fileno(file)) == 0;
}

// A checkpoint that fails halfway must not cost the one before it.
void replace_file(const std::string &path, const std::string &header,
                  const std::vector<Tensor> &tensors) {
  static std::atomic<int> serial{0};
  std::string draft = c10::str(checked_path(path), ".", getpid(), "-", serial++, ".part");
  File file(fopen(draft.c_str(), "wb"), fclose);
  try {
    if (!file || !write_contents(file.get(), header, tensors) ||
        rename(draft.c_str(), path.c_str()) != 0)
      fail_on(path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

} // namespace

NamedTensors read_safetensors(const std::string &path) {
  return with_file(path, [](const Header &header, FILE *file) {
    NamedTensors found;
    for (const Entry &entry : header.entries) {
      Tensor tensor = at::empty(entry.shape, at::TensorOptions(dtype_named(entry.dtype)));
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
    const Tensor &tensor = ordered.emplace_back(tensors[i]);
    uint64_t begin = header.entries.empty() ? 0 : header.entries.back().end;
    auto size =
        static_cast<uint64_t>(host_length(tensor, tensor.scalar_type()) * tensor.element_size());
    header.entries.push_back(
        {names[i], name_of(tensor.scalar_type()), tensor.sizes().vec(), begin, begin + size});
  }
  for (size_t i = 0; i < keys.size(); i++)
    header.metadata[keys[i]] = values[i];
  c10::NoGradGuard no_grad;
  try {
    replace_file(path, print_header(header), ordered);
  } catch (const std::invalid_argument &problem) {
    fail(ATB_KIND_VALUE, problem.what());
  }
}

} // namespace atb::runtime
