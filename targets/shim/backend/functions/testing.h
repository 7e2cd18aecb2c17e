// The functions of libtorch-decls/runtime/testing.yaml.
#pragma once

#include "functions.h"

namespace atb::runtime {

void assert_close(const Tensor &actual, const Tensor &expected, Optional<double> rtol,
                  Optional<double> atol, bool equal_nan);
Tensor compare(StringView symbol, Any left, Any right);

} // namespace atb::runtime
