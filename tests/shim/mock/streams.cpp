#include "mock.h"

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <chrono>
#include <deque>
#include <mutex>

namespace mock {
namespace {

constexpr int kStreams = 8;

struct Queue {
  std::deque<std::function<void()>> work;
  uint64_t queued = 0, done = 0;
};

struct Event {
  Queue *queue;
  uint64_t place;
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
};

using Lock = std::lock_guard<std::recursive_mutex>;
std::recursive_mutex &queues_mutex = *new std::recursive_mutex;
Queue *const queues = new Queue[size_t{kDevices} * kStreams];
bool has_one_queue = false;
thread_local c10::DeviceIndex current_device = 0;
thread_local c10::StreamId current_streams[kDevices] = {};

c10::Stream stream_at(c10::Device device, c10::StreamId id) {
  return c10::Stream(c10::Stream::UNSAFE,
                     {kType, device.has_index() ? device.index() : current_device}, id);
}

c10::Stream current_stream(c10::Device device) {
  return stream_at(device, current_streams[stream_at(device, 0).device_index()]);
}

Queue &queue_of(const c10::Stream &stream) {
  return queues[int64_t{stream.device_index()} * kStreams + stream.id()];
}

uint64_t add(Queue &queue, std::function<void()> work) {
  Lock lock(queues_mutex);
  queue.work.push_back(std::move(work));
  return ++queue.queued;
}

void finish(Queue &queue, uint64_t place = UINT64_MAX) {
  for (Lock lock(queues_mutex); queue.done < place && !queue.work.empty(); queue.done++) {
    std::function<void()> work = std::move(queue.work.front());
    queue.work.pop_front();
    work();
  }
}

// Asking lets the work go on by one step, so that a loop which asks does end.
bool has_reached(Queue &queue, uint64_t place) {
  Lock lock(queues_mutex);
  bool has = queue.done >= std::min(place, queue.queued);
  finish(queue, std::min(place, queue.done + 1));
  return has;
}

struct Guard final : c10::impl::DeviceGuardImplInterface {
  using Base = c10::impl::DeviceGuardImplInterface;

  c10::DeviceType type() const override { return kType; }
  c10::DeviceIndex deviceCount() const noexcept override { return kDevices; }
  c10::Device getDevice() const override { return {kType, current_device}; }
  void uncheckedSetDevice(c10::Device device) const noexcept override {
    current_device = device.index();
  }
  void setDevice(c10::Device device) const override {
    TORCH_CHECK(device.index() >= 0 && device.index() < kDevices, "there is no device ", device);
    current_device = device.index();
  }
  c10::Device exchangeDevice(c10::Device device) const override {
    c10::Device old = getDevice();
    setDevice(device);
    return old;
  }

  c10::Stream getStream(c10::Device device) const override { return current_stream(device); }
  c10::Stream getDefaultStream(c10::Device device) const override { return stream_at(device, 0); }
  c10::Stream exchangeStream(c10::Stream stream) const override {
    return stream_at(stream.device(),
                     std::exchange(current_streams[stream.device_index()], stream.id()));
  }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool is_urgent) const override {
    static std::atomic<int> taken{0};
    return has_one_queue ? Base::getStreamFromGlobalPool(device, is_urgent)
                         : stream_at(device, 1 + taken++ % (kStreams - 1));
  }
  bool queryStream(const c10::Stream &stream) const override {
    return has_one_queue ? Base::queryStream(stream) : has_reached(queue_of(stream), UINT64_MAX);
  }
  void synchronizeStream(const c10::Stream &stream) const override {
    has_one_queue ? Base::synchronizeStream(stream) : finish(queue_of(stream));
  }
  void synchronizeDevice(c10::DeviceIndex index) const override {
    for (int id = 0; id < kStreams; id++)
      finish(queue_of(stream_at({kType, index}, id)));
  }

  void record(void **event, const c10::Stream &stream, c10::DeviceIndex,
              c10::EventFlag) const override {
    destroyEvent(*event, 0);
    auto time = std::make_shared<std::chrono::steady_clock::time_point>();
    Queue &queue = queue_of(stream);
    *event =
        new Event{&queue, add(queue, [time] { *time = std::chrono::steady_clock::now(); }), time};
  }
  void destroyEvent(void *event, c10::DeviceIndex) const noexcept override {
    delete static_cast<Event *>(event);
  }
  void block(void *event, const c10::Stream &stream) const override {
    add(queue_of(stream), [awaited = of(event)] { finish(*awaited.queue, awaited.place); });
  }
  bool queryEvent(void *event) const override {
    return has_reached(*of(event).queue, of(event).place);
  }
  void synchronizeEvent(void *event) const override { finish(*of(event).queue, of(event).place); }
  double elapsedTime(void *first, void *second, c10::DeviceIndex) const override {
    return std::chrono::duration<double, std::milli>(*of(second).time - *of(first).time).count();
  }

  static const Event &of(void *event) { return *static_cast<Event *>(event); }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);

} // namespace

void queue_work(c10::Device device, std::function<void()> work) {
  add(queue_of(current_stream(device)), std::move(work));
}

void finish_current_stream(c10::Device device) {
  finish(queue_of(current_stream(device)));
}

void finish_all_streams() {
  for (int i = 0; i < kDevices * kStreams; i++)
    finish(queues[i]);
}

void have_one_queue(bool enabled) {
  has_one_queue = enabled;
}

} // namespace mock
