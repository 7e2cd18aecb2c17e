// TorchScript modules and AOTInductor packages.
#include "../../core/boxed.h"
#include "../../functions/functions.h"

#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/serialization/import.h>

#if ATB_LIBTORCH_AT_LEAST(2, 6)
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>
#endif

namespace atb {

#if ATB_LIBTORCH_AT_LEAST(2, 6)
struct Exported : torch::inductor::AOTIModelPackageLoader {
  using AOTIModelPackageLoader::AOTIModelPackageLoader;
};
#endif

namespace runtime {
namespace {

// libtorch's messages about a bad file do not always say which file, or what it was taken for.
template <class Load> auto load(const std::string &path, const char *what, Load how) {
  std::string problem;
  try {
    return how(std::string(checked_path(path)));
  } catch (const c10::OutOfMemoryError &) {
    throw;
  } catch (const c10::Error &error) {
    problem = error.what_without_backtrace();
  } catch (const std::exception &error) {
    problem = error.what();
  }
  fail(ATB_KIND_RUNTIME, c10::str("cannot load ", path, " as ", what, ": ", problem));
}

} // namespace

ScriptModule load_script_module(const std::string &path, Optional<c10::Device> device) {
  return load(path, "a TorchScript module", [&](const std::string &file) {
    return std::make_shared<torch::jit::Module>(torch::jit::load(file, device));
  });
}

c10::IValue script_module_run(const ScriptModule &self, List inputs, const std::string &method) {
  auto found = self->find_method(method);
  if (!found)
    fail(ATB_KIND_VALUE, "the module has no method '" + method + "'");
  return (*found)(bind_arguments(found->function().getSchema(), 1, inputs, {}));
}

void script_module_set_training(const ScriptModule &self, bool training) {
  self->train(training);
}

NamedTensors script_module_parameters(const ScriptModule &self) {
  NamedTensors found;
  for (const auto &parameter : self->named_parameters()) {
    std::get<0>(found).push_back(parameter.name);
    std::get<1>(found).push_back(parameter.value);
  }
  return found;
}

#if ATB_LIBTORCH_AT_LEAST(2, 6)

// Without this variable, a compiled model reads an input of the wrong shape out of bounds. It is
// set as the shim loads, because changing the environment is unsafe once libtorch has threads.
[[maybe_unused]] static const int checks_inputs = setenv("AOTI_RUNTIME_CHECK_INPUTS", "1", 0);

ExportedModel load_exported_model(const std::string &path, const std::string &name,
                                  int64_t runners) {
  if (runners < 1 || runners > 1024)
    fail(ATB_KIND_VALUE, "the number of runners must be from 1 to 1024");
  return load(path, "an AOTInductor package", [&](const std::string &file) {
#if ATB_LIBTORCH_AT_LEAST(2, 8)
    return std::make_shared<Exported>(file, name, false, static_cast<size_t>(runners));
#else
    return std::make_shared<Exported>(file, name); // calls take turns
#endif
  });
}

std::vector<Tensor> exported_model_run(const ExportedModel &self, at::TensorList inputs) {
  // The model's own checks look at dtypes, sizes and strides, and assume that there is data.
  for (const Tensor &input : inputs)
    host_length(input, input.scalar_type());
  std::vector<Tensor> plain;
  for (const Tensor &input : inputs)
    plain.push_back(input.resolve_conj().resolve_neg());
  return self->run(plain);
}

#else

ExportedModel load_exported_model(const std::string &, const std::string &, int64_t) {
  fail(ATB_KIND_NOT_IMPLEMENTED, "AOTInductor packages need libtorch 2.6; this is " TORCH_VERSION);
}

std::vector<Tensor> exported_model_run(const ExportedModel &, at::TensorList) {
  return {};
}

#endif

} // namespace runtime
} // namespace atb
