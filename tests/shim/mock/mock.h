// An accelerator on the CPU, with the habits that make a real one hard to use. It has two devices,
// whose memory the host cannot read and can fill. Its streams do no work until something waits.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

namespace mock {

constexpr c10::DeviceType kType = c10::kPrivateUse1;
constexpr c10::DeviceIndex kDevices = 2;

// streams.cpp
void queue_work(c10::Device device, std::function<void()> work); // on the current stream
void finish_current_stream(c10::Device device);
void finish_all_streams();
void have_one_queue(bool enabled); // as MPS, which offers little about streams

// memory.cpp
c10::Allocator *device_allocator();
void *host_address(const void *on_device);
void set_capacity(int64_t bytes);
int64_t count_emptied_caches();
bool is_pinned(const void *data);

// While the result lives, the pinned block with that context is not used again. As with CUDA, a
// context that the allocator does not know is ignored.
std::shared_ptr<void> hold_pinned_block(void *context);

} // namespace mock
