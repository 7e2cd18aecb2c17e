// AOTInductor packages.
#include "../../core/draws.h"
#include "../../functions/helpers.h"
#include "fit_inputs.h"
#include "loading.h"
#include "models.h"

#if ATB_LIBTORCH_AT_LEAST(2, 6)

#include "package_internals.h"

#include <ATen/ops/empty.h>
#include <c10/core/GradMode.h>

#include <filesystem>
#include <fstream>

namespace atb {

struct Exported : Package {
  using Package::Package;
  InputRules rules;
  std::atomic<bool> has_run{false};
};

namespace runtime {
namespace {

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

std::shared_ptr<Exported> open_package(const std::string &path, const std::string &name,
                                       [[maybe_unused]] size_t runners) {
  // The loader leaves what it has unpacked behind if it then finds no model there.
  bool is_folder = fs::is_directory(path);
  if (!is_folder && tail_of(path).find("data/aotinductor/" + name + "/") == std::string::npos)
    throw std::runtime_error("it has no model named '" + name + "'");
#if ATB_LIBTORCH_AT_LEAST(2, 8)
  auto model = std::make_shared<Exported>(path, name, false, runners);
#else
  auto model = std::make_shared<Exported>(path, name); // calls take turns
#endif
  std::string &folder = unpacked_folder(*model);
  model->rules = rules_in(folder, name);
  // A process may end with no destructor run. Only a GPU's kernels are loaded later than this.
  if (!is_folder && model->get_metadata()["AOTI_DEVICE_KEY"] == "cpu")
    fs::remove_all(std::exchange(folder, ""));
  return model;
}

Tensor bytes_of(const Tensor &tensor) {
  return at::empty({0}, tensor.options().dtype(at::kByte)).set_(tensor.storage());
}

size_t checked_runners(int64_t runners) {
  if (runners < 1 || runners > 1024)
    fail(ATB_KIND_VALUE, "the number of runners must be from 1 to 1024");
  return static_cast<size_t>(runners);
}

} // namespace

ExportedModel load_exported_model(const std::string &path, const std::string &name,
                                  int64_t runners) {
  size_t count = checked_runners(runners);
  return load_model(path, FileKind::CompiledModel, "an AOTInductor package",
                    [&] { return open_package(path, name, count); });
}

// libtorch takes only a path.
ExportedModel load_exported_model_from_bytes(Bytes data, const std::string &name, int64_t runners) {
  size_t count = checked_runners(runners);
  std::string folder = fs::temp_directory_path() / "atenbind-XXXXXX";
  if (!mkdtemp(folder.data()))
    fail_on_file(folder);
  auto clean_up = c10::make_scope_exit([&] {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  });
  std::string path = folder + "/model.pt2";
  std::ofstream file(path, std::ios::binary);
  if (!file.write(static_cast<const char *>(data.data), static_cast<std::streamsize>(data.size))
           .flush())
    fail_on_file(path);
  return load_model(Source(data.data, data.size), FileKind::CompiledModel, "an AOTInductor package",
                    [&] { return open_package(path, name, count); });
}

std::vector<Tensor> exported_model_run(const ExportedModel &self, at::TensorList inputs) {
  ForeignCode guard;
  c10::NoGradGuard no_grad;
  std::vector<Tensor> fitted;
  for (const Tensor &input : inputs) {
    require_data(input);
    fitted.push_back(with_own_data(input));
  }
  if (!self->rules.inputs.empty())
    fitted = fit_inputs(self->rules, fitted);
  // A model may write to an input, and that must reach the caller's tensor and not only a copy.
  std::vector<std::pair<size_t, Tensor>> copies;
  for (size_t i = 0; i < inputs.size(); i++)
    if (!fitted[i].is_same(inputs[i]))
      copies.emplace_back(i, bytes_of(fitted[i]).clone());
  Drawing drawing;
  // A model whose rules cannot be read needs its own checks.
  std::vector<Tensor> outputs =
      self->has_run ? self->run(fitted) : run_first(*self, fitted, self->rules.inputs.empty());
  self->has_run = true;
  for (const auto &[i, before] : copies)
    if (!before.equal(bytes_of(fitted[i])))
      inputs[i].copy_(fitted[i]);
  return outputs;
}

} // namespace runtime
} // namespace atb

#else

namespace atb::runtime {

ExportedModel load_exported_model(const std::string &, const std::string &, int64_t) {
  fail(ATB_KIND_NOT_IMPLEMENTED, "AOTInductor packages need libtorch 2.6; this is " TORCH_VERSION);
}

ExportedModel load_exported_model_from_bytes(Bytes, const std::string &name, int64_t runners) {
  return load_exported_model("", name, runners);
}

std::vector<Tensor> exported_model_run(const ExportedModel &, at::TensorList) {
  return {};
}

} // namespace atb::runtime

#endif
