#include "exported_models.h"

#include "files.h"

namespace atb {

#ifdef ATB_WITHOUT_EXPORT
ExportedModel load_program(const Source &source, const LoadOptions &) {
  fail(ATB_KIND_NOT_IMPLEMENTED, source.name() + " needs a shim built with -Dexport=enabled");
}
#endif

#ifdef ATB_WITHOUT_MODELS
ExportedModel load_compiled_model(const std::string &path, const LoadOptions &) {
  refuse_other_kinds(path, FileKind::CompiledModel);
  fail(ATB_KIND_NOT_IMPLEMENTED,
       open_source(path).name() + " needs a shim built with -Dmodels=enabled");
}

ExportedModel load_compiled_model(Bytes data, const LoadOptions &) {
  refuse_other_kinds(Source(data.data, data.size), FileKind::CompiledModel);
  fail(ATB_KIND_NOT_IMPLEMENTED, "a compiled model needs a shim built with -Dmodels=enabled");
}
#endif

namespace runtime {
namespace {

LoadOptions load_options(const std::string &name, int64_t runners, Optional<c10::Device> device,
                         StringList allow) {
  if (runners < 1 || runners > 1024)
    fail(ATB_KIND_VALUE, "the number of runners must be from 1 to 1024");
  return {name, static_cast<size_t>(runners), device, allow.vec()};
}

} // namespace

ExportedModel load_exported_model(const std::string &path, const std::string &name, int64_t runners,
                                  Optional<c10::Device> device, StringList allow) {
  LoadOptions options = load_options(name, runners, device, allow);
  if (is_regular_file(status_of(path)))
    if (Source source = open_source(path); kind_of_file(source) == FileKind::ExportedProgram)
      return load_program(source, options);
  return load_compiled_model(path, options);
}

ExportedModel load_exported_model_from_bytes(Bytes data, const std::string &name, int64_t runners,
                                             Optional<c10::Device> device, StringList allow) {
  LoadOptions options = load_options(name, runners, device, allow);
  Source source(data.data, data.size);
  return kind_of_file(source) == FileKind::ExportedProgram ? load_program(source, options)
                                                           : load_compiled_model(data, options);
}

std::vector<Tensor> exported_model_run(const ExportedModel &self, at::TensorList inputs) {
  return self->run(inputs);
}

} // namespace runtime
} // namespace atb
