#include "device_threads.h"

#include "../../system/process.h"
#include "../memory/accelerators.h"
#include "boxed.h"
#include "handles.h"
#include "heavy.h"

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <chrono>
#include <condition_variable>
#include <deque>

namespace atb {
namespace {

constexpr int kPermits = 8, kMostDeviceThreads = 4;

// Waking a thread takes longer than queueing a kernel does, so each side first spins for this long.
constexpr std::chrono::microseconds kSpin{100};

std::atomic<int> permits_taken{0};
thread_local bool is_device_thread = false;

struct PassedCall {
  atb_error *(*run)(atb_frame *) noexcept;
  atb_frame *frame;
  atb_error *error = nullptr;
  std::atomic<bool> has_ended{false};
};

struct DeviceThreads {
  std::mutex mutex;
  std::condition_variable call_came, call_ended;
  std::deque<PassedCall *> calls;
  std::atomic<int> queued{0};
  int started = 0, idle = 0, spinning = 0;
};

DeviceThreads &device_threads() {
  static DeviceThreads &all = *new DeviceThreads;
  return all;
}

template <class Condition> bool spin_until(Condition holds) {
  for (auto end = std::chrono::steady_clock::now() + kSpin; !holds(); std::this_thread::yield())
    if (std::chrono::steady_clock::now() > end)
      return false;
  return true;
}

// cuBLAS warns on a thread that has not used CUDA yet.
void enter_context() noexcept try {
  if (c10::Device device = first_accelerator(); device.is_cuda())
    c10::impl::getDeviceGuardImpl(device.type())->getStream(device).query();
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the call itself will say
}

void serve_calls() {
  enter_context();
  is_device_thread = true;
  DeviceThreads &all = device_threads();
  for (std::unique_lock<std::mutex> lock(all.mutex);;) {
    all.call_came.wait(lock, [&] { return !all.calls.empty(); });
    PassedCall &call = *all.calls.front();
    all.calls.pop_front();
    all.queued--;
    all.idle--;
    lock.unlock();
    call.error = call.run(call.frame);
    lock.lock();
    all.idle++;
    all.spinning++;
    call.has_ended = true;
    all.call_ended.notify_all();
    lock.unlock();
    spin_until([&] { return all.queued > 0; });
    lock.lock();
    all.spinning--;
  }
}

bool has_device_tensor(const atb_value &value) {
  if (value.tag == ATB_HANDLE)
    return is_on_accelerator(value.handle);
  if (!value.data || value.count < 1) // a list's first item stands for the rest
    return false;
  if (value.tag == ATB_HANDLES)
    return is_on_accelerator(*static_cast<const atb_handle *>(value.data));
  const auto *items = static_cast<const atb_value *>(value.data);
  return value.tag == ATB_LIST && items->tag == ATB_HANDLE && is_on_accelerator(items->handle);
}

// A call that waits for the host or for another process would hold up the others.
bool may_use_libraries(const atb_function &function) {
  constexpr int kMayWait = ATB_IS_WAITING | ATB_IS_CALLING_BACK | ATB_IS_BORROWER;
  if (function.flags & ATB_IS_RUNTIME)
    return !(function.flags & kMayWait) && function.flags & (ATB_IS_HEAVY | ATB_IS_SIZED);
  return !is_always_quick(function.name) && !is_pointwise(function.name);
}

bool take_permit(Thread &thread) {
  for (int taken = permits_taken.load(); taken < kPermits;)
    if (permits_taken.compare_exchange_weak(taken, taken + 1)) {
      enter_context();
      return thread.has_device_permit = true;
    }
  return false;
}

} // namespace

// A call inside a callback stays on its thread, which has the stream and the profiler.
bool needs_device_thread(Thread &thread, Route &route, const atb_value *arguments) noexcept {
  if (thread.has_device_permit || is_device_thread || thread.depth || thread.callback_depth ||
      std::none_of(arguments, arguments + route.function->parameter_count, has_device_tensor))
    return false;
  if (route.uses_libraries.load(std::memory_order_relaxed) < 0)
    route.uses_libraries = may_use_libraries(*route.function) ? 1 : 0;
  return route.uses_libraries.load(std::memory_order_relaxed) && !take_permit(thread);
}

atb_error *run_on_device_thread(atb_error *(*run)(atb_frame *) noexcept,
                                atb_frame *frame) noexcept {
  DeviceThreads &all = device_threads();
  PassedCall call{run, frame};
  std::unique_lock<std::mutex> lock(all.mutex);
  if (all.idle <= all.queued && all.started < kMostDeviceThreads &&
      system::start_thread(serve_calls)) {
    all.started++;
    all.idle++;
  }
  if (!all.started) {
    lock.unlock();
    return run(frame);
  }
  all.calls.push_back(&call);
  if (++all.queued > all.spinning)
    all.call_came.notify_one();
  lock.unlock();
  if (!spin_until([&] { return call.has_ended.load(); })) {
    lock.lock();
    all.call_ended.wait(lock, [&] { return call.has_ended.load(); });
  }
  return call.error;
}

void give_back_device_permit(Thread &thread) noexcept {
  if (std::exchange(thread.has_device_permit, false))
    permits_taken--;
}

void forget_device_threads() noexcept {
  new (&device_threads()) DeviceThreads;
}

} // namespace atb
