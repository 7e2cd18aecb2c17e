// From a file's bytes to tensors. Each byte goes straight to where it stays.
#pragma once

#include "functions.h"
#include "source.h"

#include <functional>

namespace atb::runtime {

// How stored bytes are to be understood, and where they go.
struct Elements {
  at::ScalarType dtype;
  c10::Device device;
  bool is_big_endian = false;
};

// The device that a loader was given, ready for use, or else the CPU.
c10::Device target_device(Optional<c10::Device> device);

// By a name such as float32. Nothing if this libtorch lacks it.
Optional<at::ScalarType> dtype_named(const std::string &name);

// A storage of `size` bytes, which `fill` writes on the CPU.
at::Storage fill_storage(uint64_t size, const Elements &elements,
                         const std::function<void(char *)> &fill);

// Reads `size` bytes, from `start` bytes into a storage. Several threads call it at once.
using ReadShare = std::function<void(uint64_t start, char *into, uint64_t size)>;

// It shares the source's mapping, if there is one and the bytes can be used as they lie. Otherwise
// they are copied, by `read` if that is given.
at::Storage load_storage(const Source &source, uint64_t offset, uint64_t size,
                         const Elements &elements, const ReadShare &read = {});

// How bytes reach a host.
Tensor byte_tensor(const std::string &bytes);

// These refuse a shape that is negative or overflows, and a view that leaves its storage.
uint64_t bytes_of_shape(at::IntArrayRef shape, at::ScalarType dtype);
Tensor checked_view(const at::Storage &storage, at::ScalarType dtype, int64_t offset,
                    at::IntArrayRef shape, at::IntArrayRef strides);
Tensor dense_view(const at::Storage &storage, at::ScalarType dtype, at::IntArrayRef shape,
                  bool is_column_major = false);

} // namespace atb::runtime
