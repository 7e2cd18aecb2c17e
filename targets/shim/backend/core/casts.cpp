#include "casts.h"

#include "../memory/shared_storage.h"
#include "attention.h"
#include "autocast.h"
#include "graphs.h"
#include "modes.h"

#include <ATen/ops/to_ops.h>
#include <c10/core/InferenceMode.h>
#include <torch/library.h>

#include <list>
#include <unordered_map>

namespace atb {
namespace {

using WeakTensor = c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
using StorageKey = const c10::StorageImpl *;

StorageKey storage_key(const at::Tensor &tensor) {
  return tensor.unsafeGetTensorImpl()->unsafe_storage().unsafeGetStorageImpl();
}

struct WeightCast {
  uint64_t block;
  WeakTensor weight, cast;
  int64_t weight_version;
  at::Tensor held; // the cast, if a host holds its block; otherwise only graphs keep it alive
};

struct HeldBlock {
  int64_t holds = 0;
  std::vector<StorageKey> weights;
};

struct CastCache {
  std::mutex &mutex = new_process_mutex();
  std::unordered_multimap<StorageKey, WeightCast> casts;
  std::unordered_map<uint64_t, HeldBlock> blocks;
  size_t next_sweep = 0;

  static CastCache &get() {
    static CastCache &cache = *new CastCache;
    return cache;
  }

  // The casts go to `dropped`, to be freed once the mutex is released.
  template <class Test> void remove(StorageKey key, std::vector<at::Tensor> &dropped, Test test) {
    for (auto [entry, end] = casts.equal_range(key); entry != end;) {
      if (!test(entry->second)) {
        ++entry;
        continue;
      }
      dropped.push_back(std::move(entry->second.held));
      entry = casts.erase(entry);
    }
    set_attention(kHasCasts, !casts.empty());
  }

  at::Tensor find(uint64_t block, const at::Tensor &weight, at::ScalarType dtype) {
    std::lock_guard<std::mutex> guard(mutex);
    for (auto [entry, end] = casts.equal_range(storage_key(weight)); entry != end; ++entry) {
      const WeightCast &known = entry->second;
      if (known.block == block && known.weight._unsafe_get_target() == weight.unsafeGetTensorImpl())
        if (at::Tensor cast(known.cast.lock()); cast.defined() && cast.scalar_type() == dtype &&
                                                cast._version() == 0 &&
                                                known.weight_version == weight._version())
          return cast;
    }
    return {};
  }

  void add(uint64_t block, const at::Tensor &weight, int64_t version, const at::Tensor &cast) {
    std::vector<at::Tensor> dropped;
    std::lock_guard<std::mutex> guard(mutex);
    StorageKey key = storage_key(weight);
    remove(key, dropped, [&](const WeightCast &known) {
      return known.block == block &&
             known.weight._unsafe_get_target() == weight.unsafeGetTensorImpl();
    });
    if (casts.size() >= next_sweep) {
      for (auto entry = casts.begin(); entry != casts.end();)
        entry = entry->second.cast.expired() ? casts.erase(entry) : std::next(entry);
      next_sweep = 2 * casts.size() + 64;
    }
    auto held = blocks.find(block);
    bool is_held = held != blocks.end();
    if (is_held && dropped.empty())
      held->second.weights.push_back(key);
    casts.emplace(key, WeightCast{block, WeakTensor(weight.getIntrusivePtr()),
                                  WeakTensor(cast.getIntrusivePtr()), version,
                                  is_held ? cast : at::Tensor()});
    set_attention(kHasCasts, true);
  }
};

// These are the tensors that Python's cache takes. A conversion is autocast's own, and not the
// program's, if the call has autocast on and libtorch has turned it off to convert.
bool is_weight_being_cast(atb_modes modes, const at::Tensor &tensor, at::ScalarType dtype) {
  return tensor.scalar_type() == at::kFloat && tensor.requires_grad() && tensor.is_leaf() &&
         !tensor.is_view() && !tensor.is_inference() && storage_key(tensor) &&
         autocast_dtype_in(modes, tensor.device().type()) == dtype &&
         !is_autocast_on(tensor.device().type()) && !is_shared_with_host(tensor.storage());
}

at::Tensor convert_through_cache(c10::DispatchKeySet keys, const at::Tensor &self,
                                 at::ScalarType dtype, bool non_blocking, bool copy,
                                 Optional<at::MemoryFormat> format) {
  Thread &thread = this_thread();
  if (copy || format || !is_weight_being_cast(thread.modes, self, dtype))
    return at::_ops::to_dtype::redispatch(
        keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, kCastCacheKey), self, dtype,
        non_blocking, copy, format);
  uint64_t block = autocast_block_in(thread.modes);
  at::Tensor cast = CastCache::get().find(block, self, dtype);
  if (cast.defined())
    return cast;
  c10::InferenceMode with_graph(false); // a later use in the block may need the gradient
  int64_t version = self._version();
  cast = self.to(dtype, non_blocking, true);
  // Copying has written to it, and any later write must show.
  cast.unsafeGetTensorImpl()->set_version_counter(c10::VariableVersion(0));
  number_new_nodes(thread, cast);
  CastCache::get().add(block, self, version, cast);
  return cast;
}

} // namespace

void install_cast_cache() {
  auto library = [](const char *space) -> torch::Library & { // it unregisters when destroyed
    static auto &all = *new std::list<torch::Library>;
    return all.emplace_back(torch::Library::IMPL, space, kCastCacheKey, __FILE__, __LINE__);
  };
  library("_").fallback(torch::CppFunction::makeFallthrough());
  library("aten").impl("to.dtype", TORCH_FN(convert_through_cache));
}

void hold_casts(atb_modes modes) noexcept try {
  if (uint64_t block = autocast_block_in(modes)) {
    std::lock_guard<std::mutex> guard(CastCache::get().mutex);
    CastCache::get().blocks[block].holds++;
  }
} catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): only graphs keep them, then
}

void release_casts(atb_modes modes) noexcept {
  uint64_t block = autocast_block_in(modes);
  if (!block)
    return;
  CastCache &cache = CastCache::get();
  std::vector<at::Tensor> dropped;
  std::lock_guard<std::mutex> guard(cache.mutex);
  auto held = cache.blocks.find(block);
  if (held == cache.blocks.end() || --held->second.holds)
    return;
  for (StorageKey key : held->second.weights)
    cache.remove(key, dropped, [&](const WeightCast &known) { return known.block == block; });
  cache.blocks.erase(held);
}

void forget_casts_of(const at::Tensor &written) noexcept {
  if (!(needs_attention() & kHasCasts))
    return;
  std::vector<at::Tensor> dropped;
  std::lock_guard<std::mutex> guard(CastCache::get().mutex);
  CastCache::get().remove(storage_key(written), dropped, [](const WeightCast &) { return true; });
}

} // namespace atb
