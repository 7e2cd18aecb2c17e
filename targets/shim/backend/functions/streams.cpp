// The CPU has no queue: its work has ended when a call returns. So one program runs on both.
#include "streams.h"

#include "helpers.h"

#include <c10/core/Event.h>
#include <c10/core/StreamGuard.h>
#include <c10/util/ScopeExit.h>

#include <chrono>
#include <thread>

namespace atb {

// It is recorded once, so threads may share it.
struct RecordedEvent {
  Optional<c10::Event> event; // none on the CPU
  bool timing;
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

namespace runtime {

static thread_local const c10::Stream *innermost_stream = nullptr;

static bool has_queue(c10::Device device) {
  return !device.is_cpu() && !device.is_meta();
}

// A backend with one queue, as MPS is, offers only events and waiting for the whole device.
template <class Ask, class Otherwise> static auto if_offered(Ask ask, Otherwise otherwise) {
  try {
    return ask();
  } catch (const c10::Error &error) {
    if (!strstr(error.what_without_backtrace(), "Backend doesn't support"))
      throw;
    return otherwise();
  }
}

c10::Stream new_stream(c10::Device device, bool high_priority) {
  device = resolve_device(device);
  auto current = [&] { return current_stream(device); };
  if (!has_queue(device))
    return current();
  const auto &backend = *c10::impl::getDeviceGuardImpl(device.type());
  return if_offered([&] { return backend.getStreamFromGlobalPool(device, high_priority); },
                    current);
}

void stream_synchronize(const c10::Stream &self) {
  if (has_queue(self.device()))
    if_offered([&] { self.synchronize(); }, [&] { synchronize(self.device()); });
}

bool stream_is_done(const c10::Stream &self) {
  auto after_waiting = [&] { return synchronize(self.device()), true; };
  return !has_queue(self.device()) || if_offered([&] { return self.query(); }, after_waiting);
}

void order_before_default_stream(c10::Device device) {
  if (!has_queue(device))
    return;
  const auto &backend = *c10::impl::getDeviceGuardImpl(device.type());
  c10::Stream current = current_stream(device);
  c10::Stream usual =
      if_offered([&] { return backend.getDefaultStream(device); }, [&] { return current; });
  if (usual != current)
    stream_wait_stream(usual, current);
}

void stream_wait_event(const c10::Stream &self, const DeviceEvent &event) {
  if (event->event && has_queue(self.device()))
    event->event->block(self);
  else
    device_event_synchronize(event);
}

void stream_wait_stream(const c10::Stream &self, const c10::Stream &other) {
  stream_wait_event(self, stream_record_event(other, false));
}

DeviceEvent stream_record_event(const c10::Stream &self, bool timing) {
  auto recorded = std::make_shared<RecordedEvent>();
  recorded->timing = timing;
  if (has_queue(self.device())) {
#if ATB_LIBTORCH_AT_LEAST(2, 16)
    constexpr c10::EventFlag kTimed = c10::EventFlag::TIMING;
#else
    constexpr c10::EventFlag kTimed = c10::EventFlag::BACKEND_DEFAULT;
#endif
    recorded->event.emplace(self.device_type(), timing ? kTimed : c10::EventFlag::PYTORCH_DEFAULT);
    recorded->event->record(self);
  }
  return recorded;
}

bool device_event_is_done(const DeviceEvent &self) {
  return !self->event || self->event->query();
}

void device_event_synchronize(const DeviceEvent &self) {
#if ATB_LIBTORCH_AT_LEAST(2, 4)
  if (self->event)
    self->event->synchronize();
#else
  while (!device_event_is_done(self))
    std::this_thread::yield();
#endif
}

double device_event_milliseconds_to(const DeviceEvent &self, const DeviceEvent &later) {
  if (!self->timing || !later->timing || self->event.has_value() != later->event.has_value())
    fail(ATB_KIND_VALUE, "both events must be recorded with timing, on one kind of device");
  if (!self->event)
    return std::chrono::duration<double, std::milli>(later->time - self->time).count();
#if ATB_LIBTORCH_AT_LEAST(2, 4)
  device_event_synchronize(self);
  device_event_synchronize(later);
  return self->event->elapsedTime(*later->event);
#else
  fail(ATB_KIND_NOT_IMPLEMENTED, "libtorch " TORCH_VERSION " cannot time events");
#endif
}

// The current stream belongs to a thread, and a callback stays on its caller's.
void with_stream(const c10::Stream &stream, const Callback<void()> &body) {
  c10::OptionalStreamGuard guard;
  auto restore = c10::make_scope_exit([outer = innermost_stream] { innermost_stream = outer; });
  if (has_queue(stream.device())) {
    guard.reset_stream(stream);
    innermost_stream = &stream;
  }
  body.in_callers_scope();
}

Optional<c10::Stream> chosen_stream() {
  return innermost_stream ? *innermost_stream : Optional<c10::Stream>();
}

} // namespace runtime
} // namespace atb
