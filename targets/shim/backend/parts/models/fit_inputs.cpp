#include "fit_inputs.h"

#include "../../functions/helpers.h"

#include <ATen/ops/empty_strided.h>

namespace atb::runtime {
namespace {

template <class... Parts> [[noreturn]] void refuse_input(size_t index, const Parts &...parts) {
  fail(ATB_KIND_RUNTIME, c10::str("input ", index, " ", parts...));
}

void check_kind(size_t index, const Tensor &input, const InputRule &rule) {
  if (dtype_name(input.scalar_type()) != rule.dtype)
    refuse_input(index, "is ", dtype_name(input.scalar_type()), ", and the model takes ",
                 rule.dtype);
  if (rule.device_type >= 0 && static_cast<int>(input.device().type()) != rule.device_type)
    refuse_input(index, "is on ", input.device(), ", and the model runs on ",
                 static_cast<c10::DeviceType>(rule.device_type));
  if (input.sizes().size() != rule.dimensions.size())
    refuse_input(index, "has the shape ", input.sizes(), ", and the model takes ",
                 rule.dimensions.size(), " dimensions");
}

Symbols bind_symbols(const InputRules &rules, at::TensorList inputs) {
  Symbols symbols;
  for (const Symbol &symbol : rules.symbols)
    if (symbol.expression.empty() && symbol.dimension < inputs[symbol.input].sizes().size())
      symbols.emplace(symbol.name, inputs[symbol.input].sizes()[symbol.dimension]);
    else if (auto value = evaluate(symbol.expression, symbols))
      symbols.emplace(symbol.name, *value);
  return symbols;
}

void check_sizes(size_t index, const Tensor &input, const InputRule &rule, const Symbols &symbols) {
  for (size_t i = 0; i < rule.dimensions.size(); i++) {
    const DimensionRule &dimension = rule.dimensions[i];
    int64_t size = input.sizes()[i];
    auto refuse = [&](const char *bound, int64_t wanted) {
      refuse_input(index, "has the shape ", input.sizes(), ", and the model takes ", bound, wanted,
                   " in dimension ", i);
    };
    std::optional<int64_t> wanted = evaluate(dimension.size, symbols);
    if (wanted && size != *wanted)
      refuse("", *wanted);
    // Export reasons as if no size were 1, and PyTorch then runs the model on that too. A size
    // that is derived from another has that one's bounds.
    bool is_derived = wanted && !symbols.count(dimension.size);
    int64_t least = is_derived ? 0 : dimension.least <= 2 ? 1 : dimension.least;
    if (size < least)
      refuse("at least ", least);
    if (size > dimension.most)
      refuse("at most ", dimension.most);
  }
}

// A stride that is not stated depends on a size, so it belongs to one of the outer dimensions.
std::vector<int64_t> strides_for(const Tensor &input, const InputRule &rule,
                                 const Symbols &symbols) {
  std::vector<int64_t> strides(rule.dimensions.size(), -1);
  int64_t span = 1;
  for (size_t i = 0; i < strides.size(); i++) {
    strides[i] = evaluate(rule.dimensions[i].stride, symbols).value_or(-1);
    span = std::max(span, strides[i] * input.sizes()[i]);
  }
  for (size_t i = strides.size(); i--;)
    if (strides[i] < 0)
      strides[i] = std::exchange(span, span * input.sizes()[i]);
  return strides;
}

Tensor with_strides(const Tensor &input, const std::vector<int64_t> &strides) {
  for (size_t i = 0; i < strides.size(); i++)
    if (input.sizes()[i] > 1 && input.strides()[i] != strides[i])
      return at::empty_strided(input.sizes(), strides, input.options()).copy_(input);
  return input;
}

} // namespace

std::vector<Tensor> fit_inputs(const InputRules &rules, at::TensorList inputs) {
  if (inputs.size() != rules.inputs.size())
    fail(ATB_KIND_RUNTIME,
         c10::str("the model takes ", rules.inputs.size(), " inputs, not ", inputs.size()));
  for (size_t i = 0; i < inputs.size(); i++)
    check_kind(i, inputs[i], rules.inputs[i]);
  Symbols symbols = bind_symbols(rules, inputs);
  std::vector<Tensor> fitted;
  for (size_t i = 0; i < inputs.size(); i++) {
    check_sizes(i, inputs[i], rules.inputs[i], symbols);
    fitted.push_back(with_strides(inputs[i], strides_for(inputs[i], rules.inputs[i], symbols)));
  }
  return fitted;
}

} // namespace atb::runtime
