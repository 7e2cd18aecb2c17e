// For a binding whose tensors are immutable values, and whose models are records.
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

std::string field_key(const std::string &field) {
  auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string key;
  for (size_t i = 0; i < field.size(); i++) {
    bool starts_word = i && is_upper(field[i]) && field[i - 1] != '_' &&
                       (!is_upper(field[i - 1]) || is_lower(field[i + 1]));
    key.append(starts_word, '_');
    key += is_upper(field[i]) ? static_cast<char>(field[i] - 'A' + 'a') : field[i];
  }
  return key;
}

} // namespace atb::runtime
