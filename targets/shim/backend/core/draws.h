// Lets a checkpointed segment draw the same random numbers twice, while other tasks draw from the
// same default generators. Each draw of the segment has them to itself: the first run notes their
// state, and the second puts that state in for the length of the draw.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <unordered_map>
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

// Stands in for the default generators of the CPU and of the accelerator that is in use.
class OwnGenerators {
public:
  OwnGenerators();

  void seed(uint64_t seed);
  const at::Generator &of_cpu() const { return of_cpu_; }

private:
  friend class Drawing;

  // Each of these gets the state of its default one, and the other way round.
  void exchange_with_defaults();
  void add_accelerators();

  at::Generator of_cpu_;
  std::unordered_map<c10::Device, at::Generator> of_accelerators_;
  uint64_t seed_ = 0;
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
  void begin_in_segment();
  void end_in_segment();

  bool is_held_ = false;
  OwnGenerators *own_ = nullptr; // the context's, whose states the default ones then have
  SegmentDraws *replaying_ = nullptr;
  GeneratorStates set_aside_;
};

// For a child of fork().
void forget_other_draws() noexcept;

} // namespace atb
