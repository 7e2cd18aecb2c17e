// Lets a checkpointed segment draw the same random numbers twice, while other tasks draw from the
// same default generators. Each draw of the segment has them to itself: the first run notes their
// state, and the second puts that state in for the length of the draw.
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

namespace atb {

using GeneratorStates = std::vector<at::Tensor>; // one for each device

struct DrawLog {
  std::vector<c10::Device> devices;
  std::vector<GeneratorStates> before_each_draw;
};

// Held while a segment runs on this thread, to write its log or to follow it.
class SegmentDraws {
public:
  enum Role : uint8_t { kRecord, kReplay };

  SegmentDraws(DrawLog &log, Role role);
  ~SegmentDraws();
  SegmentDraws(const SegmentDraws &) = delete;
  SegmentDraws &operator=(const SegmentDraws &) = delete;

private:
  friend class Drawing;

  DrawLog &log_;
  Role role_;
  SegmentDraws *outer_;
  size_t replayed_ = 0;
  GeneratorStates at_start_; // of the draw that is under way
};

// Held around anything that may use a default generator, which a context may have replaced.
// Make the call's claims first.
class Drawing {
public:
  explicit Drawing(bool may_draw = true);
  ~Drawing();
  Drawing(const Drawing &) = delete;
  Drawing &operator=(const Drawing &) = delete;

private:
  static void exchange_with_default(at::Generator own);
  void begin_in_segment();
  void end_in_segment();

  bool is_held_ = false;
  const at::Generator *own_ = nullptr; // the context's, whose state the default one then has
  SegmentDraws *replaying_ = nullptr;
  GeneratorStates set_aside_;
};

// For a child of fork().
void forget_other_draws() noexcept;

} // namespace atb
