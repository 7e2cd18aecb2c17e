// A storage whose memory the host, or another library, can reach too.
#pragma once

#include <c10/core/Storage.h>

#include <memory>

namespace atb {

// Shares the ownership of a storage's present memory, which then outlives a resize.
class HeldStorage {
public:
  explicit HeldStorage(const c10::Storage &storage);

private:
  std::shared_ptr<c10::DataPtr> memory_;
};

// For a storage whose memory was never libtorch's.
void note_lent_storage(const c10::Storage &storage);

// True if its elements may change with no operator being called.
bool is_shared_with_host(const c10::Storage &storage);

} // namespace atb
