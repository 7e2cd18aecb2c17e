#include "allocator.h"

#include "../versions.h"
#include "pages.h"
#include "pressure.h"
#include "thread_memory.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>
#include <c10/core/impl/alloc_cpu.h>

#include <cstdlib>
#include <cstring>

namespace atb {
namespace {

constexpr size_t kLeastPaged = size_t{128} << 10;

// Losses, counts and other tiny tensors share one size of block, of which a thread keeps a few.
// It keeps no larger blocks, since empty_cache could not reach those.
constexpr size_t kTiny = 64;
constexpr uint32_t kMostSpareBlocks = 128;

MakeRoom collect_for_room = nullptr;

// Just before the data. oneDNN frees by address alone, so the context cannot hold this.
struct Label {
  size_t size;
  uint32_t offset; // of the data in its block
  enum Source : uint32_t { kMalloc, kPages, kLibtorch } source;
  uintptr_t seal;
};

uintptr_t seal_of(const void *data) {
  return ~reinterpret_cast<uintptr_t>(data);
}

size_t in_pages(size_t size) {
  return (size + c10::gAlignment + kPageBytes - 1) & ~(kPageBytes - 1);
}

void *place(void *block, size_t size, Label::Source source) {
  auto address = reinterpret_cast<uintptr_t>(block);
  auto offset = static_cast<uint32_t>(
      ((address + sizeof(Label) + c10::gAlignment - 1) & ~(c10::gAlignment - 1)) - address);
  void *data = static_cast<char *>(block) + offset;
  static_cast<Label *>(data)[-1] = {size, offset, source, seal_of(data)};
  add_tensor_bytes(static_cast<int64_t>(size));
  return data;
}

[[gnu::noinline]] void *allocate_large(size_t size) {
  void *pages = size < PTRDIFF_MAX ? take_pages(in_pages(size)) : nullptr;
  if (!pages && size < PTRDIFF_MAX && collect_for_room())
    pages = take_pages(in_pages(size));
  if (pages)
    return place(pages, size, Label::kPages);
  ThreadMemory::own().failed_allocations++;
  // This nearly always fails as well, with libtorch's usual error.
  return place(c10::alloc_cpu(size < PTRDIFF_MAX ? size + c10::gAlignment : size), size,
               Label::kLibtorch);
}

// malloc has a cache for each thread, which posix_memalign passes by.
void *take_block(size_t size) noexcept {
  if (ThreadMemory &thread = ThreadMemory::own(); size <= kTiny && thread.spare_blocks) {
    thread.spare_block_count--;
    return std::exchange(thread.spare_blocks, *static_cast<void **>(thread.spare_blocks));
  }
  return malloc(std::max(size, kTiny) + sizeof(Label) + c10::gAlignment - 1);
}

void give_back_block(void *block, size_t size) noexcept {
  ThreadMemory &thread = ThreadMemory::own();
  if (size > kTiny || thread.spare_block_count == kMostSpareBlocks)
    return free(block);
  thread.spare_block_count++;
  *static_cast<void **>(block) = std::exchange(thread.spare_blocks, block);
}

void *allocate_data(size_t size) {
  void *block = C10_LIKELY(size < kLeastPaged) ? take_block(size) : nullptr;
  return C10_LIKELY(block) ? place(block, size, Label::kMalloc) : allocate_large(size);
}

struct TensorAllocator final : c10::Allocator {
#if ATB_LIBTORCH_AT_LEAST(2, 3)
  c10::DataPtr allocate(size_t size) override {
    return make(size);
  }
  void copy_data(void *to, const void *from, size_t size) const override {
    default_copy_data(to, from, size);
  }
#else
  c10::DataPtr allocate(size_t size) const override {
    return make(size);
  }
#endif

  c10::DeleterFnPtr raw_deleter() const override {
    return free_tensor_memory;
  }

  [[gnu::hot, gnu::flatten]] static c10::DataPtr make(size_t size) {
    void *data = C10_LIKELY(size) ? allocate_data(size) : nullptr;
    return {data, data, free_tensor_memory, c10::Device(c10::kCPU)};
  }
};

c10::Allocator *installed = nullptr;

} // namespace

void install_allocator(MakeRoom collect) {
  collect_for_room = collect;
  const char *choice = getenv("ATENBIND_ALLOCATOR");
  if ((choice && strcmp(choice, "off") == 0) ||
      c10::GetCPUAllocator() != c10::GetDefaultCPUAllocator())
    return;
  installed = new TensorAllocator; // storages point at it until the very end of the process
  c10::SetCPUAllocator(installed);
}

bool has_allocator() noexcept {
  return installed && c10::GetCPUAllocator() == installed;
}

[[gnu::hot, gnu::flatten]] void free_tensor_memory(void *data) noexcept {
  if (C10_UNLIKELY(!data))
    return;
  Label &label = static_cast<Label *>(data)[-1];
  // oneDNN gives the current allocator even what it took before the shim was loaded.
  if (C10_UNLIKELY(label.seal != seal_of(data)))
    return c10::free_cpu(data);
  label.seal = 0;
  add_tensor_bytes(-static_cast<int64_t>(label.size));
  void *block = static_cast<char *>(data) - label.offset;
  if (C10_LIKELY(label.source == Label::kMalloc))
    give_back_block(block, label.size);
  else if (label.source == Label::kPages)
    give_back_pages(block, in_pages(label.size));
  else
    c10::free_cpu(block);
}

} // namespace atb
