#include "recording.h"

#include <map>

namespace atb {
namespace {

struct Recorders {
  std::mutex &mutex = new_process_mutex();
  std::map<atb_modes, std::shared_ptr<Recorder>> by_bits;
  atb_modes newest = 0;
};

Recorders &recorders() {
  static Recorders &all = *new Recorders;
  return all;
}

} // namespace

// The numbers go round, so that a task which outlives its recording does not join the next one.
Recording::Recording(std::shared_ptr<Recorder> recorder) : outer_(this_thread().modes) {
  Recorders &all = recorders();
  std::lock_guard<std::mutex> lock(all.mutex);
  if (all.by_bits.size() == kRecordingMask >> kRecordingShift)
    fail(ATB_KIND_RUNTIME, "too many functions are being exported at once");
  do
    all.newest = (all.newest + (atb_modes{1} << kRecordingShift)) & kRecordingMask;
  while (!all.newest || all.by_bits.count(all.newest));
  all.by_bits.emplace(all.newest, std::move(recorder));
  this_thread().modes = (outer_ & ~kRecordingMask) | all.newest;
}

Recording::~Recording() {
  std::lock_guard<std::mutex> lock(recorders().mutex);
  recorders().by_bits.erase(std::exchange(this_thread().modes, outer_) & kRecordingMask);
}

std::shared_ptr<Recorder> recorder_in(atb_modes modes) {
  std::lock_guard<std::mutex> lock(recorders().mutex);
  auto found = recorders().by_bits.find(modes & kRecordingMask);
  return found == recorders().by_bits.end() ? nullptr : found->second;
}

} // namespace atb
