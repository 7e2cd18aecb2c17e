#include "draws.h"

#include "../memory/accelerators.h"
#include "context.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>

#include <shared_mutex>

namespace atb {
namespace {

// Ordinary draws share this, and a segment's have it alone.
struct DrawLock {
  std::shared_mutex use;
  std::mutex queue; // keeps new draws behind a segment's, which they would starve
};

DrawLock &draw_lock() {
  static DrawLock &lock = *new DrawLock;
  return lock;
}

thread_local SegmentDraws *innermost_segment = nullptr;
thread_local bool is_drawing = false;

GeneratorStates states_of(const DrawLog &log) {
  GeneratorStates states;
  for (c10::Device device : log.devices) {
    at::Generator generator = at::globalContext().defaultGenerator(device);
    std::lock_guard<std::mutex> guard(generator.mutex());
    states.push_back(generator.get_state());
  }
  return states;
}

void set_states(const DrawLog &log, const GeneratorStates &states) {
  for (size_t i = 0; i < states.size(); i++) {
    at::Generator generator = at::globalContext().defaultGenerator(log.devices[i]);
    std::lock_guard<std::mutex> guard(generator.mutex());
    generator.set_state(states[i]);
  }
}

bool same_states(const GeneratorStates &a, const GeneratorStates &b) {
  return std::equal(a.begin(), a.end(), b.begin(), [](const at::Tensor &x, const at::Tensor &y) {
    return x.nbytes() == y.nbytes() && !memcmp(x.const_data_ptr(), y.const_data_ptr(), x.nbytes());
  });
}

} // namespace

OwnGenerators::OwnGenerators() : of_cpu_(at::detail::createCPUGenerator()) {}

void OwnGenerators::seed(uint64_t seed) {
  seed_ = seed;
  of_cpu_.set_current_seed(seed);
  of_accelerators_.clear();
}

// Asking for the generator of an accelerator that is not in use would start it.
void OwnGenerators::add_accelerators() {
  if (!of_accelerators_.empty() || !uses_accelerator())
    return;
  c10::DeviceType type = first_accelerator().type();
  for (c10::DeviceIndex i = 0; i < c10::impl::getDeviceGuardImpl(type)->deviceCount(); i++) {
    at::Generator usual = at::globalContext().defaultGenerator({type, i});
    if (usual.device().is_cpu()) // the backend draws with the CPU's
      return;
    std::lock_guard<std::mutex> guard(usual.mutex());
    of_accelerators_.emplace(c10::Device(type, i), usual.clone())
        .first->second.set_current_seed(seed_);
  }
}

void OwnGenerators::exchange_with_defaults() {
  UnderTransforms none(nullptr);
  auto exchange = [](c10::Device device, at::Generator &own) {
    at::Generator usual = at::globalContext().defaultGenerator(device);
    std::scoped_lock guard(usual.mutex(), own.mutex());
    at::Tensor state = usual.get_state();
    usual.set_state(own.get_state());
    own.set_state(state);
  };
  exchange(c10::kCPU, of_cpu_);
  for (auto &[device, own] : of_accelerators_)
    exchange(device, own);
}

SegmentDraws::SegmentDraws(DrawLog &log, Role role)
    : log_(log), role_(role), outer_(std::exchange(innermost_segment, this)) {}

SegmentDraws::~SegmentDraws() {
  innermost_segment = outer_;
}

Drawing::Drawing(bool may_draw) {
  if (!may_draw || is_drawing)
    return;
  DrawLock &lock = draw_lock();
  std::lock_guard<std::mutex> queued(lock.queue);
  if (const Context *context = this_thread().context; context && context->generators)
    own_ = context->generators.get();
  if (innermost_segment || own_) {
    std::unique_lock<std::shared_mutex> alone(lock.use);
    if (own_) {
      own_->add_accelerators();
      own_->exchange_with_defaults();
    }
    begin_in_segment();
    alone.release();
  } else {
    lock.use.lock_shared();
  }
  is_drawing = is_held_ = true;
}

Drawing::~Drawing() {
  if (!is_held_)
    return;
  is_drawing = false;
  if (innermost_segment || own_) {
    end_in_segment();
    if (own_)
      own_->exchange_with_defaults();
    draw_lock().use.unlock();
  } else {
    draw_lock().use.unlock_shared();
  }
}

// A segment that is being run again may hold checkpoints of its own, which then record.
void Drawing::begin_in_segment() {
  replaying_ = innermost_segment;
  while (replaying_ && replaying_->role_ == SegmentDraws::kRecord)
    replaying_ = replaying_->outer_;
  if (replaying_ && replaying_->replayed_ < replaying_->log_.before_each_draw.size()) {
    set_aside_ = states_of(replaying_->log_);
    set_states(replaying_->log_, replaying_->log_.before_each_draw[replaying_->replayed_]);
  }
  for (SegmentDraws *segment = innermost_segment; segment != replaying_; segment = segment->outer_)
    segment->at_start_ = states_of(segment->log_);
}

// What turns out to have drawn nothing, such as attention with no dropout, is not counted.
void Drawing::end_in_segment() {
  for (SegmentDraws *segment = innermost_segment; segment != replaying_; segment = segment->outer_)
    if (!same_states(segment->at_start_, states_of(segment->log_)))
      segment->log_.before_each_draw.push_back(std::move(segment->at_start_));
  if (set_aside_.empty())
    return;
  const DrawLog &log = replaying_->log_;
  if (!same_states(log.before_each_draw[replaying_->replayed_], states_of(log)))
    replaying_->replayed_++;
  set_states(log, set_aside_);
}

void forget_other_draws() noexcept {
  new (&draw_lock()) DrawLock;
}

} // namespace atb
