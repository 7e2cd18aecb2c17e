// Writing the zip archives of torch.save and torch.export.save.
#pragma once

#include "../../functions/functions.h"

namespace atb::weights {

// It holds the storage if there is one, and otherwise the text.
struct Record {
  std::string name;
  std::string_view text;
  at::Storage storage = {};
};

using Records = std::vector<Record>;

// The old file is replaced only once the new one is whole.
void save_archive(const std::string &path, const Records &records);

// The contents of the file that save_checkpoint would write.
std::string checkpoint_bytes(const c10::IValue &value);

} // namespace atb::weights
