#include "sizes.h"

#include "../../../functions/helpers.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>

namespace atb::program {
namespace {

void check_examples(const std::vector<Tensors> &examples) {
  if (examples.empty())
    fail(ATB_KIND_VALUE, "there must be at least one example");
  auto kind = [](const Tensor &tensor) {
    return c10::str(runtime::dtype_name(tensor.scalar_type()), " on ", tensor.device(), " with ",
                    tensor.dim(), " dimensions");
  };
  for (size_t i = 0; i < examples.size(); i++) {
    if (examples[i].size() != examples[0].size())
      fail(ATB_KIND_VALUE, c10::str("example ", i, " has ", examples[i].size(),
                                    " inputs, and the first has ", examples[0].size()));
    for (size_t j = 0; j < examples[i].size(); j++) {
      runtime::require_data(examples[i][j]);
      if (kind(examples[i][j]) != kind(examples[0][j]))
        fail(ATB_KIND_VALUE, c10::str("input ", j, " of example ", i, " is ", kind(examples[i][j]),
                                      ", and in the first it is ", kind(examples[0][j])));
    }
  }
}

int64_t count_elements(const Tensors &tensors) {
  int64_t count = 0;
  for (const Tensor &tensor : tensors)
    count += tensor.numel();
  return count;
}

Tensor resized(Tensor tensor, at::IntArrayRef sizes) {
  if (!tensor.numel())
    return at::zeros(sizes, tensor.options());
  for (int64_t dimension = 0; dimension < tensor.dim(); dimension++)
    if (int64_t size = sizes[dimension]; size != tensor.size(dimension))
      tensor = tensor.index_select(
          dimension,
          at::arange(size, tensor.options().dtype(at::kLong)).remainder(tensor.size(dimension)));
  return tensor;
}

Bindings bindings_of(const Setting &setting) {
  return {setting.begin(), setting.end()};
}

} // namespace

DynamicSizes::DynamicSizes(const std::vector<Tensors> &examples) : examples_(examples) {
  check_examples(examples);
  for (size_t i = 0; i < examples.size(); i++)
    largest_ = count_elements(examples[i]) > count_elements(examples[largest_]) ? i : largest_;
  for (size_t input = 0; input < examples[0].size(); input++) {
    auto &places = symbol_at_.emplace_back(examples[0][input].sizes().size());
    for (size_t dimension = 0; dimension < places.size(); dimension++) {
      Symbol symbol{{}, input, dimension};
      for (const Tensors &example : examples)
        symbol.by_example.push_back(example[input].sizes()[dimension]);
      if (symbol.least() == symbol.most())
        continue;
      auto same = std::find_if(symbols.begin(), symbols.end(), [&](const Symbol &each) {
        return each.by_example == symbol.by_example;
      });
      places[dimension] = static_cast<size_t>(same - symbols.begin());
      if (same == symbols.end())
        symbols.push_back(symbol);
    }
  }
}

Expression DynamicSizes::size_of(size_t input, size_t dimension) const {
  const Optional<size_t> &symbol = symbol_at_[input][dimension];
  return symbol ? symbols[*symbol].derived.value_or(variable_at(*symbol))
                : constant_of(examples_[0][input].sizes()[dimension]);
}

Setting DynamicSizes::usual() const {
  return setting_of(examples_[largest_]);
}

Setting DynamicSizes::setting_of(const Tensors &inputs) const {
  Setting setting;
  for (const Symbol &symbol : symbols)
    setting.push_back(inputs[symbol.input].sizes()[symbol.dimension]);
  return setting;
}

Optional<Tensors> DynamicSizes::inputs_at(const Setting &setting) const {
  Tensors inputs;
  for (size_t input = 0; input < symbol_at_.size(); input++) {
    std::vector<int64_t> sizes;
    for (size_t dimension = 0; dimension < symbol_at_[input].size(); dimension++) {
      sizes.push_back(
          evaluate(size_of(input, dimension), bindings_of(setting)).value_or(0).toLong());
      if (symbol_at_[input][dimension] &&
          sizes.back() < std::min<int64_t>(1, symbols[*symbol_at_[input][dimension]].least()))
        return {};
    }
    inputs.push_back(resized(examples_[largest_][input].detach(), sizes));
  }
  return inputs;
}

std::vector<Expression> DynamicSizes::relations_for(size_t symbol) const {
  const std::vector<int64_t> &wanted = symbols[symbol].by_example;
  std::vector<Expression> candidates, found;
  for (size_t i = 0; i < symbols.size(); i++) {
    bool is_a_source = false;
    if (symbols[i].derived)
      each_variable(*symbols[i].derived, [&](size_t source) { is_a_source |= source == symbol; });
    if (is_a_source)
      return {};
    if (i == symbol || symbols[i].derived)
      continue;
    for (size_t j = i + 1; j < symbols.size(); j++)
      if (j != symbol && !symbols[j].derived)
        candidates.insert(candidates.begin(), call_of("+", {variable_at(i), variable_at(j)}));
    int64_t size = symbols[i].by_example[largest_];
    candidates.push_back(call_of("+", {variable_at(i), constant_of(wanted[largest_] - size)}));
    candidates.push_back(
        call_of("*", {constant_of(size ? wanted[largest_] / size : 0), variable_at(i)}));
  }
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(found),
               [&](const Expression &formula) {
                 return std::equal(
                     examples_.begin(), examples_.end(), wanted.begin(),
                     [&](const Tensors &example, int64_t size) {
                       return is_same_number(
                           evaluate(formula, bindings_of(setting_of(example))).value_or(-1), size);
                     });
               });
  return found;
}

// Indices stay below the largest or 2. A list that starts at 0 still does, since it may be offsets,
// which some of libtorch's kernels trust.
static Tensor varied_integers(const Tensor &input) {
  Tensor varied = input.sub(input.sign()).add(input.eq(0));
  if (input.dim() == 1 && input.numel() > 1)
    varied[0].mul_(input[0].ne(0));
  return varied;
}

// Floats keep to the range from 0 to 1 if they had it.
std::vector<Tensors> variations_of(const Tensors &inputs) {
  Tensors floats, all;
  for (const Tensor &example : inputs) {
    Tensor input = example.detach();
    bool is_real = (input.is_floating_point() || input.is_complex()) && input.itemsize() > 1;
    floats.push_back(is_real ? input.mul(0.75).add(0.125) : input);
    all.push_back(input.scalar_type() == at::kBool   ? input.logical_not()
                  : input.scalar_type() <= at::kLong ? varied_integers(input)
                                                     : floats.back());
  }
  return {all, floats, inputs};
}

} // namespace atb::program
