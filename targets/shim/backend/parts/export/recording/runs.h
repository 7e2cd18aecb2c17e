// The runs of one function so far, and the model that they make.
#pragma once

#include "../model.h"
#include "fitting.h"
#include "sizes.h"

#include <deque>

namespace atb::program {

// Each method throws a Refusal if the runs show that the function cannot be exported.
class Runs {
public:
  Runs(const runtime::TensorFunction &function, const DynamicSizes &sizes)
      : function_(function), sizes_(sizes) {}

  void add_example(const Tensors &inputs);

  // For inputs that the function may not take. Some hosts end the process on an error, so if
  // `is_careful`, it is not run on inputs that the recording so far fails on.
  bool try_to_add(const Optional<Tensors> &inputs, bool is_careful);

  // Finds the formulas, which `build` uses.
  const Fits &fit();
  std::shared_ptr<Model> build(const std::vector<size_t> &never_one = {}) const;

  // Whether the model gives what the function did, or does on those inputs.
  bool agrees(Model &model, const Tape &tape) const;
  bool agrees(Model &model, const Optional<Tensors> &inputs);

  std::deque<Tape> tapes;
  std::string last_error;

private:
  void add(Tape tape);
  Optional<Tape> try_to_record(const Tensors &inputs);
  Optional<Tensors> replay(Model &model, const Tensors &inputs) const;
  bool seems_to_take(const Tensors &inputs);

  const runtime::TensorFunction &function_;
  const DynamicSizes &sizes_;
  std::vector<const Tape *> ordered_; // the one that is written comes first
  Fits fits_;
};

} // namespace atb::program
