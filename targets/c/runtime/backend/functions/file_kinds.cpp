// Tells what a file is by its content.
#include "../core/errors.h"
#include "files.h"

#include <algorithm>
#include <memory>
#include <string_view>

#include <sys/stat.h>

namespace atb {
namespace {

using namespace std::string_view_literals;

struct Known {
  std::string_view sign;
  const char *what;
  FileKind kind = FileKind::Other;
};

#define ATB_TORCH_SAVE                                                                             \
  "a file that torch.save wrote. Python's torch.load reads it; save its tensors from there as "    \
  "safetensors, for load_safetensors"

// By a name in the archive. The first that fits holds.
constexpr Known kArchives[] = {
    {"data/aotinductor/", "an AOTInductor package, which load_exported_model reads",
     FileKind::CompiledModel},
    {"/constants.pkl", "a TorchScript module, which load_script_module reads",
     FileKind::TorchScript},
    {"/data.pkl", ATB_TORCH_SAVE},
    {"/archive_format", "a program that torch.export.save wrote, and is not compiled. Python's "
                        "aoti_compile_and_package makes from it what load_exported_model reads"},
    {"serialized_exported_program", "a program that torch.export.save wrote, and is not compiled"},
    {".npy", "a NumPy .npz archive, which numpy.load reads"},
    {"PK\x05\x06", "a zip archive that holds no model at its top; unpack it first"},
};

// By how the file starts.
constexpr Known kStarts[] = {
    {"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46", ATB_TORCH_SAVE},
    {"\x93NUMPY", "a NumPy .npy file, which numpy.load reads"},
    {"version https://git-lfs", "a Git LFS pointer, in place of the file. Run git lfs pull"},
    {"GGUF", "a GGUF model, which llama.cpp reads"},
    {"\x89HDF", "an HDF5 file, which h5py reads"},
    {"\x1f\x8b\x08", "compressed with gzip; unpack it first"},
    {"\x7f"
     "ELF",
     "a program or a shared library, which load_library reads", FileKind::Library},
};

// The same, after white space.
constexpr Known kTexts[] = {
    {"<", "a web page or other markup, which a failed download leaves. Download the raw file"},
    {"{", "JSON, such as a model's configuration or the index of its shards, and holds no tensors"},
    {"[", "JSON, and holds no tensors"},
};

std::string read_part(const std::string &path, long offset, size_t size) {
  std::unique_ptr<FILE, int (*)(FILE *)> file(fopen(path.c_str(), "rbe"), fclose);
  std::string part(size, '\0');
  if (file && offset < 0 && fseek(file.get(), offset, SEEK_END) != 0)
    rewind(file.get());
  part.resize(file ? fread(part.data(), 1, size, file.get()) : 0);
  return part;
}

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

Known recognise_archive(const std::string &path) {
  // Entries' contents come before the list of their names, and may hold any bytes.
  std::string tail = tail_of(path);
  size_t names = tail.rfind("PK\x03\x04");
  if (tail.find("PK\x05\x06") != std::string::npos)
    for (const Known &known : kArchives)
      if (tail.find(known.sign, tail.find("PK\x01\x02", names + 1)) != std::string::npos)
        return known;
  return {"", "a truncated zip archive, as a model is when its download is cut short"};
}

// `what` is null if it is none that we know.
Known recognise(const std::string &path) {
  std::string head = read_part(path, 0, 4096);
  // The length of a safetensors header comes first, and may look like anything.
  if (head.size() > 8 && head.compare(4, 5, "\0\0\0\0{"sv) == 0)
    return {"", "a safetensors file, which load_safetensors reads", FileKind::Safetensors};
  if (starts_with(head, "PK\x03\x04"))
    return recognise_archive(path);
  for (const Known &known : kStarts)
    if (starts_with(head, known.sign))
      return known;
  if (head.size() > 2 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5)
    return {"", "a Python pickle, perhaps from torch.save, which only Python reads"};
  size_t text = std::min(head.find_first_not_of(" \t\r\n\xef\xbb\xbf"), head.size());
  for (const Known &known : kTexts)
    if (starts_with(std::string_view(head).substr(text), known.sign) &&
        head.find('\0') == std::string::npos)
      return known;
  if (head.size() > 4 && head[0] == '\x08' && head[2] == '\x12')
    return {"", "an ONNX model, which ONNX Runtime reads"};
  return {"", nullptr};
}

} // namespace

std::string tail_of(const std::string &path) {
  constexpr long kLongestList = 16L << 20;
  struct stat status {};
  long size = stat(path.c_str(), &status) == 0 ? std::min<long>(status.st_size, kLongestList) : 0;
  return read_part(path, -size, static_cast<size_t>(size));
}

void refuse_other_kinds(const std::string &path, FileKind expected, atb_error_kind kind) {
  struct stat status {};
  if (stat(checked_path(path), &status) != 0)
    return;
  Known found = S_ISDIR(status.st_mode)    ? Known{"", "a folder; name a file in it"}
                : !S_ISREG(status.st_mode) ? Known{"", nullptr}
                : !status.st_size          ? Known{"", "empty: it is truncated"}
                                           : recognise(path);
  if (found.what && found.kind != expected)
    fail(kind, path + " is " + found.what);
}

} // namespace atb
