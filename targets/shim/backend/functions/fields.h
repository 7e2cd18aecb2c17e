// The functions of libtorch-decls/runtime/fields.yaml.
#pragma once

#include "functions.h"

namespace atb::runtime {

std::string field_key(const std::string &field);

} // namespace atb::runtime
