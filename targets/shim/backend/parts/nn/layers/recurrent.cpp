// RNN, LSTM and GRU, and their cells.
#include "../layer.h"

#include <ATen/Context.h>
#include <ATen/ops/_cudnn_rnn_flatten_weight.h>
#include <ATen/ops/_pack_padded_sequence.h>
#include <ATen/ops/_pad_packed_sequence.h>
#include <ATen/ops/_use_cudnn_rnn_flatten_weight.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/gru.h>
#include <ATen/ops/gru_cell.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/lstm_cell.h>
#include <ATen/ops/rnn_relu.h>
#include <ATen/ops/rnn_relu_cell.h>
#include <ATen/ops/rnn_tanh.h>
#include <ATen/ops/rnn_tanh_cell.h>
#include <ATen/ops/zeros.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/GradMode.h>

#include <cmath>

namespace atb::nn {
namespace {

// In cuDNN's numbers.
enum Recurrence { kRelu, kTanh, kLstm, kGru };

Recurrence recurrence_of(const Layer &self) {
  if (self.has("nonlinearity"))
    return static_cast<Recurrence>(self.choice("nonlinearity", {"relu", "tanh"}));
  return self.kind.name[0] == 'L' ? kLstm : kGru;
}

// The sizes of a layer, or of a cell as of one layer in one direction.
struct Extent {
  explicit Extent(const Layer &self)
      : recurrence(recurrence_of(self)), input(self.count("input_size")),
        hidden(self.count("hidden_size")), projection(self.maybe_integer("proj_size").value_or(0)),
        output(projection ? projection : hidden),
        layers(self.maybe_integer("num_layers").value_or(1)),
        directions(self.has("bidirectional") && self.flag("bidirectional") ? 2 : 1),
        biased(self.flag("bias")) {}

  // The weights of one layer in one direction, in libtorch's order.
  struct Weight {
    const char *name;
    at::DimVector shape;
  };
  std::vector<Weight> weights_of(int64_t layer) const {
    int64_t gates = hidden * (recurrence == kLstm ? 4 : recurrence == kGru ? 3 : 1);
    std::vector<Weight> weights{{"weight_ih", {gates, layer ? output * directions : input}},
                                {"weight_hh", {gates, output}}};
    if (biased)
      for (const char *name : {"bias_ih", "bias_hh"})
        weights.push_back({name, {gates}});
    if (projection)
      weights.push_back({"weight_hr", {projection, hidden}});
    return weights;
  }

  Recurrence recurrence;
  int64_t input, hidden, projection, output, layers, directions;
  bool biased;
};

// `part` counts the layers and their directions.
std::string weight_name(const Layer &self, const Extent &extent, const char *weight, int64_t part) {
  if (!self.has("num_layers"))
    return weight;
  return format_text(
      {weight, "_l", part / extent.directions, part % extent.directions ? "_reverse" : ""});
}

// libtorch trusts the shapes, and set_parameter may have changed them.
std::vector<Tensor> checked_weights(const Layer &self, const Extent &extent) {
  std::vector<Tensor> all;
  for (int64_t i = 0; i < extent.layers * extent.directions; i++)
    for (const Extent::Weight &weight : extent.weights_of(i / extent.directions)) {
      std::string name = weight_name(self, extent, weight.name, i);
      all.push_back(self.tensor(name));
      self.require_shape(all.back(), weight.shape, name.c_str());
    }
  return all;
}

void build_cell(Layer &self, const ClassArguments &given) {
  Extent extent(self);
  for (int64_t i = 0; i < extent.layers * extent.directions; i++)
    for (const Extent::Weight &weight : extent.weights_of(i / extent.directions))
      self.new_parameter(weight_name(self, extent, weight.name, i), weight.shape, given);
  pack_recurrent_weights(self);
  double bound = extent.hidden ? 1 / std::sqrt(static_cast<double>(extent.hidden)) : 0;
  for (const Member &member : self.parameters)
    init_uniform(member.tensor, -bound, bound, {});
}

void build_recurrent(Layer &self, const ClassArguments &given) {
  self.positive("input_size");
  int64_t hidden = self.positive("hidden_size"), layers = self.positive("num_layers");
  if (self.has("proj_size") && self.count("proj_size") >= hidden)
    reject({"proj_size must be less than hidden_size, ", hidden});
  if (self.probability("dropout") > 0 && layers == 1)
    warn({self.name, "'s dropout comes between layers, so with num_layers=1 it does nothing"});
  build_cell(self, given);
}

void require_features(const Layer &self, const Tensor &x, const Extent &extent) {
  if (x.size(-1) != extent.input)
    self.refuse({"input_size is ", extent.input, ", but the input has the shape ", x.sizes()});
}

// The state before the first step: hidden, and an LSTM's cell. `shape` ends with the batch.
std::vector<Tensor> first_state(const Layer &self, const Tensor &x, const Extent &extent,
                                at::DimVector shape, bool batched, const MaybeTensor &hidden,
                                const MaybeTensor &cell) {
  auto dim = static_cast<int64_t>(shape.size()) - 1;
  if (extent.recurrence == kLstm && is_given(hidden) != is_given(cell))
    self.refuse({"hidden and cell must be given together"});
  if (!batched)
    shape.pop_back();
  std::vector<Tensor> state;
  for (int i = 0; i < (extent.recurrence == kLstm ? 2 : 1); i++) {
    const MaybeTensor &given = i ? cell : hidden;
    shape.push_back(i ? extent.hidden : extent.output);
    Tensor part = is_given(given) ? *given : at::zeros(shape, x.options());
    self.require_shape(part, shape, i ? "cell" : "hidden");
    shape.pop_back();
    state.push_back(batched ? part : part.unsqueeze(dim));
  }
  return state;
}

std::vector<Tensor> listed(const TwoTensors &results) {
  return {std::get<0>(results), std::get<1>(results)};
}

// The output, and then the last state. `steps` is defined if the input is packed.
std::vector<Tensor> recur(const Layer &self, const Extent &extent, const Tensor &x,
                          const Tensor &steps, at::TensorList state) {
  std::vector<Tensor> weights = checked_weights(self, extent);
  double p = self.real("dropout");
  bool biased = extent.biased, training = self.training, both = extent.directions == 2;
  bool first = self.flag("batch_first"), packed = steps.defined();
  int64_t layers = extent.layers;
  Drawing drawing(training && p > 0);
  if (extent.recurrence == kLstm) {
    auto [y, h, c] = packed ? at::lstm(x, steps, state, weights, biased, layers, p, training, both)
                            : at::lstm(x, state, weights, biased, layers, p, training, both, first);
    return {y, h, c};
  }
  auto run = [&](const auto &...arguments) {
    return listed(extent.recurrence == kGru    ? at::gru(arguments...)
                  : extent.recurrence == kTanh ? at::rnn_tanh(arguments...)
                                               : at::rnn_relu(arguments...));
  };
  return packed ? run(x, steps, state[0], weights, biased, layers, p, training, both)
                : run(x, state[0], weights, biased, layers, p, training, both, first);
}

// Packs the sequences, longest first, and puts the results back in the caller's order.
std::vector<Tensor> recur_to_lengths(const Layer &self, const Extent &extent, const Tensor &x,
                                     std::vector<Tensor> state, at::IntArrayRef lengths) {
  bool first = self.flag("batch_first");
  int64_t batch_dim = first ? 0 : 1, batch = x.size(batch_dim), longest = x.size(1 - batch_dim);
  if (static_cast<int64_t>(lengths.size()) != batch)
    self.refuse({"there are ", lengths.size(), " lengths for ", batch, " sequences"});
  Tensor all = runtime::unfilled_tensor({batch}, at::kLong);
  for (int64_t i = 0; i < batch; i++) {
    if (lengths[i] < 1 || lengths[i] > longest)
      self.refuse({"a length must be from 1 to ", longest, ", not ", lengths[i]});
    all.data_ptr<int64_t>()[i] = lengths[i];
  }
  auto [sorted, order] = all.sort(-1, true);
  Tensor there = order.to(x.device()), back = order.argsort().to(x.device());
  auto [data, steps] = at::_pack_padded_sequence(x.index_select(batch_dim, there), sorted, first);
  for (Tensor &part : state)
    part = part.index_select(1, there);
  std::vector<Tensor> results = recur(self, extent, data, steps, state);
  results[0] = std::get<0>(at::_pad_packed_sequence(results[0], steps, first, 0.0, longest));
  for (size_t i = 0; i < results.size(); i++)
    results[i] = results[i].index_select(i ? 1 : batch_dim, back);
  return results;
}

std::vector<Tensor> run_sequences(const Layer &self, const Tensor &input, const MaybeTensor &hidden,
                                  const MaybeTensor &cell, at::OptionalIntArrayRef lengths) {
  Extent extent(self);
  self.require_dims(input, 2, 3);
  require_features(self, input, extent);
  bool batched = input.dim() == 3;
  int64_t batch_dim = self.flag("batch_first") ? 0 : 1;
  Tensor x = batched ? input : input.unsqueeze(batch_dim);
  std::vector<Tensor> state =
      first_state(self, x, extent, {extent.layers * extent.directions, x.size(batch_dim)}, batched,
                  hidden, cell);
  std::vector<Tensor> results = lengths ? recur_to_lengths(self, extent, x, state, *lengths)
                                        : recur(self, extent, x, {}, state);
  for (size_t i = 0; !batched && i < results.size(); i++)
    results[i] = results[i].squeeze(i ? 1 : batch_dim);
  return results;
}

std::vector<Tensor> take_step(const Layer &self, const Tensor &input, const MaybeTensor &hidden,
                              const MaybeTensor &cell) {
  Extent extent(self);
  self.require_dims(input, 1, 2);
  require_features(self, input, extent);
  bool batched = input.dim() == 2;
  Tensor x = batched ? input : input.unsqueeze(0);
  std::vector<Tensor> state = first_state(self, x, extent, {x.size(0)}, batched, hidden, cell);
  std::vector<Tensor> w = checked_weights(self, extent);
  MaybeTensor input_bias = self.maybe("bias_ih"), hidden_bias = self.maybe("bias_hh");
  if (extent.recurrence == kLstm) {
    state = listed(at::lstm_cell(x, state, w[0], w[1], input_bias, hidden_bias));
  } else {
    auto *step = extent.recurrence == kGru    ? at::gru_cell
                 : extent.recurrence == kTanh ? at::rnn_tanh_cell
                                              : at::rnn_relu_cell;
    state[0] = step(x, state[0], w[0], w[1], input_bias, hidden_bias);
  }
  for (Tensor &part : state)
    part = batched ? part : part.squeeze(0);
  return state;
}

Tensor run_cell(const Layer &self, Input x) {
  return take_step(self, x, {}, {})[0];
}

constexpr const char *kLayered =
    "$input_size $hidden_size num_layers?1 bias?True batch_first?False "
    "dropout?0.0 bidirectional?False";
constexpr const char *kCell = "$input_size $hidden_size bias?True";

constexpr Class kRecurrent[] = {
    {"RNN", kLayered, nullptr, build_recurrent, "forward_rnn"},
    {"GRU", kLayered, nullptr, build_recurrent, "forward_rnn"},
    {"LSTM",
     "$input_size $hidden_size proj_size?0 num_layers?1 bias?True batch_first?False dropout?0.0 "
     "bidirectional?False",
     nullptr, build_recurrent, "forward_lstm"},
    {"RNNCell", "$input_size $hidden_size bias?True nonlinearity?tanh", run_cell, build_cell,
     "forward_cell"},
    {"GRUCell", kCell, run_cell, build_cell, "forward_cell"},
    {"LSTMCell", kCell, nullptr, build_cell, "forward_lstm_cell"},
};

} // namespace

Classes recurrent_classes() {
  return kRecurrent;
}

void pack_recurrent_weights(const Layer &layer) {
  if (layer.kind.build != build_recurrent || !layer.children.empty() ||
      !layer.parameters[0].tensor.is_cuda() || !at::globalContext().userEnabledCuDNN() ||
      !at::Context::hasCuDNN() || !at::_use_cudnn_rnn_flatten_weight())
    return;
  Extent extent(layer);
  std::vector<Tensor> weights = checked_weights(layer, extent);
  at::ScalarType dtype = weights[0].scalar_type();
  if (dtype != at::kHalf && dtype != at::kFloat && dtype != at::kDouble)
    return;
  for (size_t i = 0; i < weights.size(); i++)
    for (size_t j = 0; j < i; j++)
      if (weights[i].data_ptr() == weights[j].data_ptr() ||
          !weights[i].options().type_equal(weights[j].options()))
        return;
  c10::AutoGradMode no_grad(false);
  c10::DeviceGuard device(weights[0].device());
  at::_cudnn_rnn_flatten_weight(weights, static_cast<int64_t>(extent.weights_of(0).size()),
                                extent.input, extent.recurrence, extent.hidden, extent.projection,
                                extent.layers, layer.flag("batch_first"), extent.directions == 2);
}

TwoTensors module_forward_rnn(const Module &self, const Tensor &input, const MaybeTensor &hidden,
                              at::OptionalIntArrayRef lengths) {
  Running run(self, "forward_rnn", input);
  std::vector<Tensor> results = run_sequences(*self, run.input, hidden, {}, lengths);
  return {run.finish(results[0]), results[1]};
}

std::tuple<Tensor, Tensor, Tensor> module_forward_lstm(const Module &self, const Tensor &input,
                                                       const MaybeTensor &hidden,
                                                       const MaybeTensor &cell,
                                                       at::OptionalIntArrayRef lengths) {
  Running run(self, "forward_lstm", input);
  std::vector<Tensor> results = run_sequences(*self, run.input, hidden, cell, lengths);
  return {run.finish(results[0]), results[1], results[2]};
}

Tensor module_forward_cell(const Module &self, const Tensor &input, const MaybeTensor &hidden) {
  Running run(self, "forward_cell", input);
  return run.finish(take_step(*self, run.input, hidden, {})[0]);
}

TwoTensors module_forward_lstm_cell(const Module &self, const Tensor &input,
                                    const MaybeTensor &hidden, const MaybeTensor &cell) {
  Running run(self, "forward_lstm_cell", input);
  std::vector<Tensor> state = take_step(*self, run.input, hidden, cell);
  return {run.finish(state[0]), state[1]};
}

} // namespace atb::nn
