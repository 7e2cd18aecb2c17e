// ProcessGroupNCCL's header needs those of CUDA and NCCL, and linking to it would tie a wheel to
// one build of libtorch. But once it is made it is used only as a Backend. So its two constructors
// are found by name, and are given more room than any release needs.
#include "backends.h"

#include <dlfcn.h>

namespace atb::dist {
namespace {

using BackendOptions = c10::intrusive_ptr<c10d::Backend::Options>;

constexpr size_t kRoomForOptions = 4 << 10, kRoomForGroup = 64 << 10;

// ProcessGroupNCCL::Options::Options(bool is_high_priority_stream)
constexpr const char *kOptionsSymbol = "_ZN4c10d16ProcessGroupNCCL7OptionsC1Eb";

// ProcessGroupNCCL(store, rank, size, options), with the store by value or, in older releases, by
// reference. The C++ ABI passes both as a pointer.
constexpr const char *kGroupSymbols[] = {
    "_ZN4c10d16ProcessGroupNCCLC1EN3c1013intrusive_ptrINS_5StoreENS1_6detail34intrusive_target_"
    "default_null_typeIS3_EEEEiiNS2_INS0_7OptionsENS5_IS8_EEEE",
    "_ZN4c10d16ProcessGroupNCCLC1ERKN3c1013intrusive_ptrINS_5StoreENS1_6detail34intrusive_target_"
    "default_null_typeIS3_EEEEiiNS2_INS0_7OptionsENS5_ISA_EEEE"};

void *find_symbol(const char *name) {
  for (const char *file : {"libtorch_cuda.so", "libtorch_hip.so"})
    if (void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD)) {
      void *symbol = dlsym(library, name);
      dlclose(library);
      return symbol;
    }
  return nullptr;
}

void *find_group_constructor() {
  void *symbol = find_symbol(kGroupSymbols[0]);
  return symbol ? symbol : find_symbol(kGroupSymbols[1]);
}

// The object holds one reference for good, so that libtorch never deletes it with its own size.
template <class T>
std::shared_ptr<T> build(size_t room, c10::function_ref<void(void *)> construct) {
  std::unique_ptr<void, void (*)(void *)> memory(calloc(1, room), free);
  if (!memory)
    throw std::bad_alloc();
  construct(memory.get());
  T *object =
      c10::intrusive_ptr<T>::unsafe_steal_from_new(static_cast<T *>(memory.release())).release();
  return {object, [](T *ending) {
            ending->~T();
            free(ending);
          }};
}

} // namespace

bool has_nccl() {
  return find_symbol(kOptionsSymbol) && find_group_constructor();
}

Backend new_nccl(const Settings &settings, const Meeting &meeting) {
  auto options = build<c10d::Backend::Options>(kRoomForOptions, [](void *memory) {
    reinterpret_cast<void (*)(void *, bool)>(find_symbol(kOptionsSymbol))(memory, false);
  });
  options->timeout = settings.timeout;
  Backend nccl = build<c10d::Backend>(kRoomForGroup, [&](void *memory) {
    using Constructor = void (*)(void *, SharedStore &, int, int, BackendOptions &);
    SharedStore store = meeting.backends;
    BackendOptions shared = BackendOptions::reclaim_copy(options.get());
    reinterpret_cast<Constructor>(find_group_constructor())(memory, store, settings.rank,
                                                            settings.world_size, shared);
  });
  return {nccl.get(), [nccl, options](c10d::Backend *) mutable {
#if ATB_LIBTORCH_AT_LEAST(2, 7)
            try {
              nccl->shutdown();
            } catch (
                const std::exception &) { // NOLINT(bugprone-empty-catch): the destructor aborts it
            }
#endif
            nccl.reset();
            options.reset();
          }};
}

} // namespace atb::dist
