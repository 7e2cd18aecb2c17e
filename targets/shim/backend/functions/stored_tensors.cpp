#include "stored_tensors.h"

#include "../../system/compiler.h"
#include "helpers.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <c10/core/CPUAllocator.h>

#include <future>

namespace atb::runtime {
namespace {

void swap_bytes(char *bytes, uint64_t size, at::ScalarType dtype) {
  uint64_t width = c10::elementSize(dtype) / (c10::isComplexType(dtype) ? 2 : 1);
  for (uint64_t at = 0; at + width <= size; at += width)
    std::reverse(bytes + at, bytes + at + width);
}

// Most of the time goes to faulting pages in and copying from the cache, which threads share well.
void read_with_threads(const ReadShare &read, char *into, uint64_t size) {
  constexpr uint64_t kLeastShare = 2 << 20, kMostThreads = 8;
  uint64_t threads = std::min(size / kLeastShare, kMostThreads);
  threads = threads < 2 ? 1 : std::min<uint64_t>(threads, at::get_num_threads());
  uint64_t share = size / threads, done = 0;
  std::vector<std::future<void>> others;
  for (; others.size() + 1 < threads; done += share)
    others.push_back(std::async([=, &read] { read(done, into + done, share); }));
  read(done, into + done, size - done);
  for (auto &other : others)
    other.get();
}

// It has an allocator, so that it can grow as any other storage does.
at::Storage share_mapping(const std::shared_ptr<char> &mapping, uint64_t offset, uint64_t size) {
  using Mapping = std::shared_ptr<char>;
  c10::DataPtr data(
      mapping.get() + offset, new Mapping(mapping),
      [](void *kept) { delete static_cast<Mapping *>(kept); }, c10::kCPU);
  return {c10::Storage::use_byte_size_t(), size, std::move(data), c10::GetCPUAllocator(), true};
}

} // namespace

c10::Device target_device(Optional<c10::Device> device) {
  return device && !device->is_cpu() ? resolve_device(*device) : c10::kCPU;
}

Optional<at::ScalarType> dtype_named(const std::string &name) {
  static const auto &dtypes = *[] {
    auto *all = new std::unordered_map<std::string, at::ScalarType>;
    for (int64_t i = 0; i < count_of(As<at::ScalarType>{}); i++)
      all->emplace(dtype_name(static_cast<at::ScalarType>(i)), static_cast<at::ScalarType>(i));
    return all;
  }();
  auto found = dtypes.find(name);
  return found == dtypes.end() ? Optional<at::ScalarType>() : found->second;
}

at::Storage fill_storage(uint64_t size, const Elements &elements,
                         const std::function<void(char *)> &fill) {
  auto options = at::TensorOptions(at::kByte);
  if (elements.device.is_meta())
    return at::empty({static_cast<int64_t>(size)}, options.device(at::kMeta)).storage();
  Tensor tensor = at::empty({static_cast<int64_t>(size)}, options);
  auto *bytes = static_cast<char *>(tensor.data_ptr());
  fill(bytes);
  if (elements.is_big_endian)
    swap_bytes(bytes, size, elements.dtype);
  if (elements.dtype == at::kBool) // kernels count on a bool being 0 or 1
    std::transform(bytes, bytes + size, bytes, [](char byte) { return byte != 0; });
  return tensor.to(elements.device).storage();
}

at::Storage load_storage(const Source &source, uint64_t offset, uint64_t size,
                         const Elements &elements, const ReadShare &read) {
  source.require(offset, size);
  if (source.mapping() && size && elements.device.is_cpu() && !elements.is_big_endian &&
      elements.dtype != at::kBool &&
      offset % std::max<size_t>(c10::elementSize(elements.dtype), 8) == 0)
    return share_mapping(source.mapping(), offset, size);
  ReadShare plain = [&](uint64_t start, char *into, uint64_t count) {
    source.read(offset + start, into, count);
  };
  return fill_storage(size, elements,
                      [&](char *into) { read_with_threads(read ? read : plain, into, size); });
}

Tensor byte_tensor(const std::string &bytes) {
  Tensor tensor = at::empty({static_cast<int64_t>(bytes.size())}, at::kByte);
  std::copy(bytes.begin(), bytes.end(), static_cast<char *>(tensor.data_ptr()));
  return tensor;
}

uint64_t bytes_of_shape(at::IntArrayRef shape, at::ScalarType dtype) {
  constexpr size_t kMostDimensions = 64;
  if (shape.size() > kMostDimensions)
    refuse_content("a tensor has ", shape.size(), " dimensions; the limit is ", kMostDimensions);
  auto size = static_cast<int64_t>(c10::elementSize(dtype));
  for (int64_t extent : shape)
    if (extent < 0 || atb_mul_overflows(size, std::max<int64_t>(extent, 1), &size))
      refuse_content("no tensor can have the shape ", shape);
  return std::count(shape.begin(), shape.end(), 0) ? 0 : static_cast<uint64_t>(size);
}

Tensor checked_view(const at::Storage &storage, at::ScalarType dtype, int64_t offset,
                    at::IntArrayRef shape, at::IntArrayRef strides) {
  bool is_empty = !bytes_of_shape(shape, dtype);
  auto count = static_cast<int64_t>(storage.nbytes() / c10::elementSize(dtype));
  bool fits = offset >= 0 && strides.size() == shape.size();
  int64_t last = offset, reach = 0;
  for (size_t i = 0; fits && i < shape.size(); i++)
    fits = strides[i] >= 0 &&
           !atb_mul_overflows(std::max<int64_t>(shape[i] - 1, 0), strides[i], &reach) &&
           !atb_add_overflows(last, reach, &last);
  if (!fits || (!is_empty && last >= count))
    refuse_content("a view with the shape ", shape, ", the strides ",
                   strides.slice(0, std::min(strides.size(), shape.size() + 1)), " and the offset ",
                   offset, " does not fit its storage of ", count, " elements");
  return at::empty({0}, at::TensorOptions(dtype).device(storage.device()))
      .set_(storage, std::min(offset, count), shape, strides);
}

Tensor dense_view(const at::Storage &storage, at::ScalarType dtype, at::IntArrayRef shape,
                  bool is_column_major) {
  if (uint64_t size = bytes_of_shape(shape, dtype); size != storage.nbytes())
    refuse_content("the shape ", shape, " needs ", size, " bytes, and there are ",
                   storage.nbytes());
  std::vector<int64_t> strides(shape.size());
  int64_t step = 1;
  for (size_t i = 0; i < shape.size(); i++) {
    size_t dimension = is_column_major ? i : shape.size() - 1 - i;
    strides[dimension] = step;
    step *= std::max<int64_t>(shape[dimension], 1);
  }
  return checked_view(storage, dtype, 0, shape, strides);
}

} // namespace atb::runtime
