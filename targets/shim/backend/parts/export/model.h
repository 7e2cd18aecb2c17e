// What a handle to an exported program holds.
#pragma once

#include "../../functions/exported_models.h"
#include "package.h"
#include "program.h"

#include <mutex>

namespace atb::program {

class Model : public Exported {
public:
  Model(Program program, std::vector<Member> members, Documents documents, c10::Device device);

  // Claims the model and its tensors, until the call ends.
  const Model &claimed() const;

  std::vector<Tensor> run(at::TensorList inputs) override;

  // Takes and returns a value for each of the program's inputs and outputs.
  Stack run_values(const Stack &inputs);

  // The program's inputs, from values for all of them or for those that are not fixed, in order.
  // `named` has those that were given by name.
  Stack arrange(Stack positional, const Dict<std::string, IValue> &named) const;

  const Program program;
  std::vector<Member> members;
  const Documents documents;
  c10::Device device;

private:
  std::recursive_mutex turn_; // for a program that changes its members
};

// It fails for a model that AOTInductor compiled.
Model &model_of(const ExportedModel &self);

} // namespace atb::program
