// Loading and saving TorchScript modules.
#include "../../functions/helpers.h"
#include "../../functions/stored_tensors.h"
#include "loading.h"
#include "script.h"

#include <c10/util/ScopeExit.h>
#include <caffe2/serialize/inline_container.h>
#include <torch/csrc/jit/serialization/import.h>

namespace atb::runtime {
namespace {

constexpr char kScriptKind[] = "a TorchScript module";

// libtorch shares the ownership of this, so it is emptied before a host's memory goes.
struct SourceAdapter : caffe2::serialize::ReadAdapterInterface {
  explicit SourceAdapter(Source *given) : source(given) {}
  std::unique_ptr<Source> source;

  size_t size() const override { return source ? source->size() : 0; }

  size_t read(uint64_t offset, void *into, size_t count, const char *) const override try {
    count = offset < size() ? std::min<size_t>(count, size() - offset) : 0;
    if (count)
      source->read(offset, into, count);
    return count;
  } catch (const std::exception &) { // its caller is C
    return 0;
  }
};

// torch::jit::load reads only the extra files whose names it is told.
script::ExtraFiles read_extra_files(caffe2::serialize::PyTorchStreamReader archive) {
  constexpr std::string_view kFolder = "extra/";
  script::ExtraFiles files;
  for (const std::string &name : archive.getAllRecords())
    if (name.compare(0, kFolder.size(), kFolder) == 0) {
      auto [data, size] = archive.getRecord(name);
      files[name.substr(kFolder.size())].assign(static_cast<const char *>(data.get()), size);
    }
  return files;
}

std::string extra_file_content(const std::string &name, const c10::IValue &content) {
  if (content.isString())
    return content.toStringRef();
  if (!content.isTensor() || content.toTensor().scalar_type() != at::kByte)
    fail(ATB_KIND_TYPE, "the extra file '" + name + "' must be a string or a uint8 tensor");
  require_data(content.toTensor());
  Tensor bytes = with_own_data(content.toTensor()).cpu().contiguous();
  return {static_cast<const char *>(bytes.const_data_ptr()), bytes.nbytes()};
}

// libtorch's writer also writes in its destructor, and must not throw there. So it never learns of
// a failure.
struct QuietFile : std::streambuf {
  explicit QuietFile(FILE *opened) : file(opened) {}
  FILE *file;
  int error = 0;

  std::streamsize xsputn(const char *data, std::streamsize size) override {
    if (!error && size &&
        fwrite(data, 1, static_cast<size_t>(size), file) != static_cast<size_t>(size))
      error = errno;
    return size;
  }
};

} // namespace

ScriptModule load_script_module(const std::string &path, Optional<c10::Device> device) {
  return load_model(path, FileKind::TorchScript, kScriptKind, [&] {
    auto file = std::make_shared<SourceAdapter>(new Source(open_source(path)));
    if (file->source->head(2) != "PK") // a flatbuffer
      return script::hold(torch::jit::load(path, device));
    script::Module module = torch::jit::load(file, device);
    return script::hold(module, read_extra_files(caffe2::serialize::PyTorchStreamReader(file)));
  });
}

ScriptModule load_script_module_from_bytes(Bytes data, Optional<c10::Device> device) {
  auto lent = std::make_shared<SourceAdapter>(new Source(data.data, data.size));
  auto give_back = c10::make_scope_exit([&] { lent->source.reset(); });
  return load_model(Source(data.data, data.size), FileKind::TorchScript, kScriptKind, [&] {
    script::Module module = torch::jit::load(lent, device);
    return script::hold(module, read_extra_files(caffe2::serialize::PyTorchStreamReader(lent)));
  });
}

Dict<std::string, c10::IValue> script_module_extra_files(const ScriptModule &self) {
  Dict<std::string, c10::IValue> files;
  for (const auto &[name, content] : script::held(self).extra_files)
    files.emplace_back(name, is_utf8(content) ? c10::IValue(content) : byte_tensor(content));
  return files;
}

void script_module_save(const ScriptModule &self, const std::string &path,
                        const Optional<Dict<std::string, c10::IValue>> &extra_files) {
  refuse_misleading_name(path, FileKind::TorchScript);
  torch::jit::ExtraFilesMap files;
  if (extra_files)
    for (const auto &[name, content] : *extra_files)
      files[name] = extra_file_content(name, content);
  else
    files.insert(script::held(self).extra_files.begin(), script::held(self).extra_files.end());
  script::claim(self);
  ForeignCode guard; // __getstate__
  replace_file(path, [&](FILE *file) {
    QuietFile buffer(file);
    std::ostream stream(&buffer);
    self->save(stream, files);
    errno = buffer.error;
    return !buffer.error;
  });
}

} // namespace atb::runtime
