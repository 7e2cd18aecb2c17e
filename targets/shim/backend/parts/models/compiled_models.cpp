// AOTInductor packages.
#include "../../core/draws.h"
#include "../../functions/exported_models.h"
#include "../../functions/helpers.h"
#include "../../memory/accelerators.h"
#include "fit_inputs.h"
#include "loading.h"

#if ATB_LIBTORCH_AT_LEAST(2, 6)

#include "package_internals.h"

#include <ATen/ops/empty.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/GradMode.h>

#include <filesystem>
#include <fstream>

namespace atb {

namespace {

using at::Tensor;

struct CompiledModel : Exported {
  template <class... Arguments>
  explicit CompiledModel(const Arguments &...arguments) : package(arguments...) {}
  std::vector<Tensor> run(at::TensorList inputs) override;
  std::vector<Tensor> run_fitted(const std::vector<Tensor> &inputs);

  Package package;
  InputRules rules;
  c10::Device device = c10::kCPU;
  std::atomic<bool> has_run{false};
};

namespace fs = std::filesystem;

InputRules rules_in(const fs::path &folder, const std::string &name) {
  for (const fs::path &file : fs::recursive_directory_iterator(folder))
    if (file.parent_path().filename() == name && file.extension() == ".cpp") {
      std::ifstream source(file);
      if (InputRules rules = read_input_rules(source); !rules.inputs.empty())
        return rules;
    }
  return {};
}

ExportedModel open_package(const std::string &path, const LoadOptions &options) {
  const std::string &name = options.name;
  // The loader leaves what it has unpacked behind if it then finds no model there.
  bool is_folder = is_directory(status_of(path));
  if (!is_folder && tail_of(path).find("data/aotinductor/" + name + "/") == std::string::npos)
    throw std::runtime_error("it has no model named '" + name + "'");
  // The loader puts the weights on the current device.
  c10::OptionalDeviceGuard wanted;
  if (options.device)
    wanted.reset_device(runtime::resolve_device(*options.device));
#if ATB_LIBTORCH_AT_LEAST(2, 8)
  auto model = std::make_shared<CompiledModel>(path, name, false, options.runners);
#else
  auto model = std::make_shared<CompiledModel>(path, name); // calls take turns
#endif
  std::string &folder = unpacked_folder(model->package);
  model->rules = rules_in(folder, name);
  // A process may end with no destructor run. Only a GPU's kernels are loaded later than this.
  c10::Device own(model->package.get_metadata()["AOTI_DEVICE_KEY"]);
  if (!is_folder && own.is_cpu())
    fs::remove_all(std::exchange(folder, ""));
  if (options.device && options.device->type() != own.type())
    throw std::runtime_error(
        c10::str("it was compiled for ", own, ", and cannot run on ", *options.device));
  model->device = runtime::resolve_device(own.type());
  return model;
}

Tensor bytes_of(const Tensor &tensor) {
  return at::empty({0}, tensor.options().dtype(at::kByte)).set_(tensor.storage());
}

} // namespace

ExportedModel load_compiled_model(const std::string &path, const LoadOptions &options) {
  return runtime::load_model(path, FileKind::CompiledModel, "an exported model",
                             [&] { return open_package(path, options); });
}

// libtorch takes only a path.
ExportedModel load_compiled_model(Bytes data, const LoadOptions &options) {
  fs::path folder = system::new_temporary_folder();
  if (folder.empty())
    fail_on_file(system::text_of(fs::temp_directory_path()));
  auto clean_up = c10::make_scope_exit([&] {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  });
  std::string path = system::text_of(folder / "model.pt2");
  std::ofstream file(folder / "model.pt2", std::ios::binary);
  file.write(static_cast<const char *>(data.data), static_cast<std::streamsize>(data.size));
  if (file.close(); !file)
    fail_on_file(path);
  return runtime::load_model(Source(data.data, data.size), FileKind::CompiledModel,
                             "an exported model", [&] { return open_package(path, options); });
}

std::vector<Tensor> CompiledModel::run_fitted(const std::vector<Tensor> &inputs) {
  c10::DeviceGuard its_device(device);
  Drawing drawing;
  int64_t failures = count_failed_allocations(device);
  try {
    // A model whose rules cannot be read needs its own checks.
    std::vector<Tensor> outputs =
        has_run ? package.run(inputs) : run_first(package, inputs, rules.inputs.empty());
    has_run = true;
    return outputs;
  } catch (const std::runtime_error &error) { // some releases tell only which step failed
    if (count_failed_allocations(device) == failures)
      throw;
    C10_THROW_ERROR(OutOfMemoryError,
                    c10::str("the model cannot allocate memory on ", device, ": ", error.what()));
  }
}

std::vector<Tensor> CompiledModel::run(at::TensorList inputs) {
  ForeignCode guard;
  c10::NoGradGuard no_grad;
  std::vector<Tensor> fitted;
  for (const Tensor &input : inputs) {
    runtime::require_data(input);
    fitted.push_back(runtime::with_own_data(input));
  }
  if (!rules.inputs.empty())
    fitted = runtime::fit_inputs(rules, fitted);
  // A model may write to an input, and that must reach the caller's tensor and not only a copy.
  std::vector<std::pair<size_t, Tensor>> copies;
  for (size_t i = 0; i < inputs.size(); i++)
    if (!fitted[i].is_same(inputs[i]))
      copies.emplace_back(i, bytes_of(fitted[i]).clone());
  std::vector<Tensor> outputs = run_fitted(fitted);
  for (const auto &[i, before] : copies)
    if (!before.equal(bytes_of(fitted[i])))
      inputs[i].copy_(fitted[i]);
  return outputs;
}

} // namespace atb

#else

namespace atb {

ExportedModel load_compiled_model(const std::string &path, const LoadOptions &) {
  refuse_other_kinds(path, FileKind::CompiledModel);
  fail(ATB_KIND_NOT_IMPLEMENTED, "AOTInductor packages need libtorch 2.6; this is " TORCH_VERSION);
}

ExportedModel load_compiled_model(Bytes, const LoadOptions &options) {
  return load_compiled_model("", options);
}

} // namespace atb

#endif
