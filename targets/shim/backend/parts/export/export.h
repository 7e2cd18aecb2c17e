// The functions of libtorch-decls/runtime/export.yaml, which says what each does.
#pragma once

#include "../../functions/custom_gradients.h"
#include "../../functions/exported_models.h"

namespace atb::runtime {

using Ports =
    std::vector<std::tuple<std::string, at::ScalarType, std::vector<int64_t>, std::string>>;

// model.cpp
Dict<std::string, c10::IValue>
exported_model_run_with_keywords(const ExportedModel &self, const std::vector<c10::IValue> &inputs,
                                 const Dict<std::string, c10::IValue> &keywords);

// members.cpp
Ports exported_model_inputs(const ExportedModel &self);
Ports exported_model_outputs(const ExportedModel &self);
std::string exported_model_to_text(const ExportedModel &self);
std::vector<Tensor> exported_model_parameters(const ExportedModel &self);
std::vector<std::tuple<std::string, Tensor>>
exported_model_named_parameters(const ExportedModel &self);
Dict<std::string, Tensor> exported_model_state_dict(const ExportedModel &self);
std::tuple<Strings, Strings> exported_model_load_state_dict(const ExportedModel &self,
                                                            const Dict<std::string, Tensor> &state,
                                                            bool strict);
void exported_model_to_device(const ExportedModel &self, c10::Device device);
void exported_model_save(const ExportedModel &self, const std::string &path);

// optimize/optimize.cpp
ExportedModel exported_model_optimize(const ExportedModel &self,
                                      const Optional<std::string> &precision,
                                      at::TensorList example, bool timed);
std::string exported_model_optimization_report(const ExportedModel &self);

// recording/export_model.cpp
ExportedModel export_model(const TensorFunction &function,
                           const std::vector<std::vector<Tensor>> &examples);

} // namespace atb::runtime
