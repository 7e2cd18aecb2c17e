// Stands in for the parts of the shim that its build was told to leave out.
#include "../functions/functions.h"

#include <ATen/core/ivalue.h>

namespace atb::runtime {

[[noreturn, maybe_unused]] static void left_out(const std::string &option) {
  fail(ATB_KIND_NOT_IMPLEMENTED,
       "the shim was built without this; build it with -D" + option + "=enabled");
}

#ifdef ATB_WITHOUT_SAFETENSORS
NamedTensors read_safetensors(const std::string &) {
  left_out("safetensors");
}

std::tuple<Strings, Strings> read_safetensors_metadata(const std::string &) {
  left_out("safetensors");
}

void write_safetensors(const std::string &, StringList, at::TensorList, StringList, StringList) {
  left_out("safetensors");
}
#endif

#ifdef ATB_WITHOUT_MODELS
ScriptModule load_script_module(const std::string &, Optional<c10::Device>) {
  left_out("models");
}

c10::IValue script_module_run(const ScriptModule &, List, const std::string &) {
  left_out("models");
}

void script_module_set_training(const ScriptModule &, bool) {
  left_out("models");
}

NamedTensors script_module_parameters(const ScriptModule &) {
  left_out("models");
}

ExportedModel load_exported_model(const std::string &, const std::string &, int64_t) {
  left_out("models");
}

std::vector<Tensor> exported_model_run(const ExportedModel &, at::TensorList) {
  left_out("models");
}
#endif

} // namespace atb::runtime
