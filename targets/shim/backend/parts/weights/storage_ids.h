// How torch.save names a storage in its pickle.
#pragma once

#include "../../functions/stored_tensors.h"
#include "pickle.h"

namespace atb::weights {

struct StorageId {
  std::string key;
  at::ScalarType dtype; // of a quantized storage, that of its integers
  int64_t count;
  // Early releases could name a part of a storage.
  int64_t view_offset = 0, view_count = -1;
};

// Nothing if the id names something else.
Optional<StorageId> parse_storage_id(const Node &id);

// By the name of a class, such as torch.FloatStorage or torch.cuda.FloatTensor.
at::ScalarType dtype_of_class(const std::string &name);

// Null for the dtypes that are too new to have one.
const char *storage_class_of(at::ScalarType dtype);

} // namespace atb::weights
