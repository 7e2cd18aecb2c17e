// For a binding whose tensors are immutable values.
#include "values.h"

#include "../core/recording.h"
#include "helpers.h"

#include <c10/core/InferenceMode.h>

namespace atb::runtime {

static std::atomic<bool> numerics_are_fixed{false};

Tensor isolated_copy(const Tensor &self) {
  if (is_recording())
    fail(ATB_KIND_NOT_IMPLEMENTED, "export_model cannot record pure tensors");
  if (self.layout() == at::kStrided && !self.is_nested() && !self.is_quantized() && !self.is_meta())
    require_data(self);
  UnderTransforms none(nullptr);
  c10::InferenceMode differentiable_later(false);
  c10::AutoGradMode no_graph(false);
  return self.clone();
}

void fix_numerics() {
  numerics_are_fixed = true;
}

void require_unfixed_numerics(bool changes) {
  if (changes && numerics_are_fixed)
    fail(ATB_KIND_RUNTIME, "this would change the values of pure tensors, which are in use. Set it "
                           "before the first of them is computed");
}

} // namespace atb::runtime
