// What a handle to an exported program holds.
#pragma once

#include "../../../front/bridge.h"
#include "../../core/modes.h"
#include "../../functions/exported_models.h"
#include "package.h"
#include "program.h"

#include <ATen/core/LegacyTypeDispatch.h>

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
  // The same from a list of tensors, which has a number as a tensor with no dimensions.
  Stack arrange_tensors(at::TensorList inputs) const;

  // A program that changes its members runs one call at a time.
  std::unique_lock<std::recursive_mutex> take_turn();

  // `what` is something that a frozen model cannot do.
  void refuse_if_frozen(const char *what) const;

  const Program program;
  std::vector<Member> members;
  const Documents documents;
  c10::Device device;
  Optional<std::string> optimization_report; // only a frozen model has one

private:
  std::recursive_mutex turn_;
};

// The modes in which a frozen model runs: no gradients, and no autocast.
class FrozenModes {
  ModeGuard modes_{this_thread(), ATB_MODE_NO_GRAD | (current_modes() & ATB_MODE_INFERENCE)};
  at::AutoDispatchBelowAutograd below_autograd_;
};

// It fails for a model that AOTInductor compiled.
Model &model_of(const ExportedModel &self);

} // namespace atb::program
