// Runs drafts on an example, and compares them with the first.
#pragma once

#include "../../../core/draws.h"
#include "../model.h"
#include "editor.h"

namespace atb::program::optimizing {

// example.cpp. The program's inputs: those given, or else those that it was exported with, or else
// some that are made up to fit.
Stack example_for(const Model &model, at::TensorList given);

class Trial {
public:
  // It fills in the draft's facts. `inputs` are the graph's, and are never changed.
  Trial(Draft &draft, Stack inputs);

  // The largest difference in any result, as a part of that result's largest value. It is infinite
  // if they differ in kind. `is_lossy` lets whole numbers differ.
  double difference(const Draft &draft, bool is_lossy);

  // The most that rounding explains, in the dtypes that the model uses.
  double tolerance() const { return tolerance_; }

private:
  Stack run(const Draft &draft, SegmentDraws::Role role, Watcher watch = {});

  Stack inputs_, expected_;
  std::vector<bool> is_written_;
  DrawLog draws_;
  double tolerance_ = 1e-10;
};

} // namespace atb::program::optimizing
