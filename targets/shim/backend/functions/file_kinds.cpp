// Tells what a file is by its content.
#include "../core/errors.h"
#include "files.h"

#include <algorithm>
#include <filesystem>
#include <string_view>

namespace atb {
namespace {

using namespace std::string_view_literals;

struct Known {
  std::string_view sign;
  const char *what;
  FileKind kind = FileKind::Other;
};

constexpr char kTorchSave[] =
    "a file that torch.save wrote; load_tensors and load_checkpoint take what torch.load reads";
constexpr uint64_t kLongestList = 16 << 20; // of the names in an archive

// By a name in the archive. The first that fits holds.
constexpr Known kArchives[] = {
    {"data/aotinductor/", "an AOTInductor package, which load_exported_model reads",
     FileKind::CompiledModel},
    {"/archive_format", "a program that torch.export.save wrote, which load_exported_model reads",
     FileKind::ExportedProgram},
    {"serialized_exported_program", "a program that torch.export.save wrote before PyTorch 2.8. "
                                    "Export it again with 2.9 or later"},
    {"/constants.pkl", "a TorchScript module, which load_script_module reads",
     FileKind::TorchScript},
    {"/data.pkl", kTorchSave, FileKind::Weights},
    {".npy", "a NumPy .npz archive, which load_tensors reads", FileKind::Weights},
    {"PK\x05\x06", "a zip archive that holds no model at its top; unpack it first"},
};

// By how the file starts.
constexpr Known kStarts[] = {
    {"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46", kTorchSave, FileKind::Weights},
    {"L119547037146038801333356L", kTorchSave, FileKind::Weights},
    {"\x93NUMPY", "a NumPy .npy file, which load_tensors reads", FileKind::Weights},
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
    {"{", "JSON, and holds no tensors. If it is the index of a model's shards, load_tensors reads "
          "it by its path"},
    {"[", "JSON, and holds no tensors"},
};

// By the ending of its name.
constexpr Known kEndings[] = {
    {".onnx", "an ONNX model, which Python's torch.onnx.export writes"},
    {".pt2", "an exported program, which export_model makes", FileKind::ExportedProgram},
    {".safetensors", "safetensors, which save_safetensors writes", FileKind::Safetensors},
    {".npz", "a NumPy archive, which NumPy's savez writes"},
    {".npy", "a NumPy array, which NumPy's save writes"},
    {".gguf", "a GGUF model, which llama.cpp's converters write"},
    {".h5", "an HDF5 file, which h5py writes"},
    {".tflite", "a LiteRT model, which its own converter writes"},
};

std::string_view after_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n\xef\xbb\xbf"), text.size()));
}

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

Known recognise_archive(const Source &source) {
  // Entries' contents come before the list of their names, and may hold any bytes.
  std::string tail = source.tail(kLongestList);
  size_t names = tail.rfind("PK\x03\x04");
  if (tail.find("PK\x05\x06") != std::string::npos)
    for (const Known &known : kArchives)
      if (tail.find(known.sign, tail.find("PK\x01\x02", names + 1)) != std::string::npos)
        return known;
  return {"", "a truncated zip archive, as a model is when its download is cut short"};
}

// `what` is null if it is none that we know.
Known recognise(const Source &source) {
  std::string head = source.head(4096);
  if (head.empty())
    return {"", "empty: it is truncated"};
  if (is_safetensors(head))
    return {"", "a safetensors file, which load_safetensors reads", FileKind::Safetensors};
  if (starts_with(head, "PK\x03\x04"))
    return recognise_archive(source);
  for (const Known &known : kStarts)
    if (starts_with(head, known.sign))
      return known;
  if (head.size() > 2 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5)
    return {"", "a Python pickle, which load_checkpoint reads", FileKind::Weights};
  if (is_tar(head))
    return {"",
            "a tar archive. If an early torch.save wrote it, load_tensors reads it; if not, unpack "
            "it first",
            FileKind::Weights};
  for (const Known &known : kTexts)
    if (starts_with(after_space(head), known.sign) && head.find('\0') == std::string::npos)
      return known;
  if (head.size() > 4 && head[0] == '\x08' && head[2] == '\x12')
    return {"", "an ONNX model, which ONNX Runtime reads"};
  return {"", nullptr};
}

} // namespace

// The length of its header comes first, and may look like anything.
bool is_safetensors(const std::string &head) {
  return head.size() > 8 && head.compare(4, 5, "\0\0\0\0{"sv) == 0;
}

bool is_json_object(const std::string &head) {
  return starts_with(after_space(head), "{") && head.find('\0') == std::string::npos;
}

bool is_tar(const std::string &head) {
  return head.size() >= 512 && head.compare(257, 5, "ustar") == 0;
}

FileKind kind_of_file(const Source &source) {
  return recognise(source).kind;
}

std::string ending_of(const std::string &path) {
  std::string ending = system::text_of(system::pure_path(path).extension());
  for (char &letter : ending)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return ending;
}

void refuse_misleading_name(const std::string &path, FileKind written) {
  const char *content = written == FileKind::TorchScript       ? "a TorchScript module; name it .pt"
                        : written == FileKind::ExportedProgram ? "an exported program; name it .pt2"
                        : written == FileKind::Safetensors ? "only tensors; name it .safetensors"
                                                           : "only data, as torch.save does; name "
                                                             "it .pt or .pth";
  for (const Known &known : kEndings)
    if (ending_of(path) == known.sign && known.kind != written)
      fail(ATB_KIND_VALUE, path + " is the name of " + known.what + ". This writes " + content);
}

std::string tail_of(const std::string &path) {
  return open_source(path).tail(kLongestList);
}

void refuse_other_kinds(const Source &source, FileKind expected, atb_error_kind kind) {
  Known found = recognise(source);
  bool has_weights = found.kind == FileKind::Safetensors || found.kind == FileKind::TorchScript ||
                     found.kind == FileKind::ExportedProgram;
  if (found.what && found.kind != expected && !(expected == FileKind::Weights && has_weights))
    fail(kind, source.name() + " is " + found.what);
}

void refuse_other_kinds(const std::string &path, FileKind expected, atb_error_kind kind) {
  std::filesystem::file_status status = status_of(path);
  if (is_directory(status))
    fail(kind, path + " is a folder; name a file in it");
  if (is_regular_file(status) && is_readable(path))
    refuse_other_kinds(open_source(path), expected, kind);
}

} // namespace atb
