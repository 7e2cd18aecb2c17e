// The functions of libtorch-decls/runtime/streams.yaml.
#pragma once

#include "../core/callbacks.h"

namespace atb {

struct RecordedEvent;
using DeviceEvent = std::shared_ptr<RecordedEvent>;
template <> inline constexpr const char *kObjectName<DeviceEvent> = "an event";

namespace runtime {

c10::Stream new_stream(c10::Device device, bool high_priority);
void stream_synchronize(const c10::Stream &self);
bool stream_is_done(const c10::Stream &self);
void stream_wait_event(const c10::Stream &self, const DeviceEvent &event);
void stream_wait_stream(const c10::Stream &self, const c10::Stream &other);
DeviceEvent stream_record_event(const c10::Stream &self, bool timing);
void device_event_synchronize(const DeviceEvent &self);
bool device_event_is_done(const DeviceEvent &self);
double device_event_milliseconds_to(const DeviceEvent &self, const DeviceEvent &later);
void with_stream(const c10::Stream &stream, const Callback<void()> &body);

// That of the innermost with_stream on this thread, for threads that work on its behalf.
Optional<c10::Stream> chosen_stream();

// Has the device's default stream wait for the current one. Another library assumes the default.
void order_before_default_stream(c10::Device device);

} // namespace runtime
} // namespace atb
