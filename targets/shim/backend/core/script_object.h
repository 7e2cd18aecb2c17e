// An instance of a script's class or of a custom class, or a member of a script's enum.
#pragma once

#include "convert.h"

#include <ATen/core/ivalue.h>

namespace atb {

struct ScriptObject {
  c10::IValue value;
};
template <> inline constexpr const char *kObjectName<ScriptObject> = "a script object";

} // namespace atb
