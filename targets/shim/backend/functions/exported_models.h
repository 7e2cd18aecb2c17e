// What the two kinds of .pt2 file have in common. The part `export` runs a plain one, and the part
// `models` one that AOTInductor compiled.
#pragma once

#include "functions.h"
#include "source.h"

namespace atb {

class Exported {
public:
  virtual ~Exported() = default;
  virtual std::vector<at::Tensor> run(at::TensorList inputs) = 0;
};

using ExportedModel = std::shared_ptr<Exported>;
template <> inline constexpr const char *kObjectName<ExportedModel> = "an exported model";

struct LoadOptions {
  std::string name;
  size_t runners;
  Optional<c10::Device> device;
  runtime::Strings allowed;
};

// Each part defines its own.
ExportedModel load_program(const Source &source, const LoadOptions &options);
ExportedModel load_compiled_model(const std::string &path, const LoadOptions &options);
ExportedModel load_compiled_model(Bytes data, const LoadOptions &options);

namespace runtime {

ExportedModel load_exported_model(const std::string &path, const std::string &name, int64_t runners,
                                  Optional<c10::Device> device, StringList allow);
ExportedModel load_exported_model_from_bytes(Bytes data, const std::string &name, int64_t runners,
                                             Optional<c10::Device> device, StringList allow);
std::vector<Tensor> exported_model_run(const ExportedModel &self, at::TensorList inputs);

} // namespace runtime
} // namespace atb
