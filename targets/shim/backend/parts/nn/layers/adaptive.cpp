// AdaptiveLogSoftmaxWithLoss. Its head scores the common classes and one entry for each cluster of
// rarer ones, and a cluster's tail scores the classes in it.
#include "../layer.h"

#include <ATen/core/IListRef.h>
#include <ATen/ops/cat.h>

#include <cmath>

namespace atb::nn {
namespace {

// Python's //, which is not always the floor of the rounded quotient.
double floor_divide(double dividend, double divisor) {
  return std::round((dividend - std::fmod(dividend, divisor)) / divisor);
}

void build_clusters(Layer &self, const ClassArguments &given) {
  int64_t features = self.count("in_features"), classes = self.positive("n_classes");
  std::vector<int64_t> ends = self.sizes("cutoffs").vec();
  ends.push_back(classes);
  for (size_t i = 0; i < ends.size(); i++)
    if (ends.size() == 1 || ends[i] <= (i ? ends[i - 1] : 0))
      reject({"argument 'cutoffs' needs rising numbers from 1 to ", classes - 1, ", not ",
              self.sizes("cutoffs")});
  self.set_sizes("ends", ends);
  auto clusters = static_cast<int64_t>(ends.size()) - 1;
  adopt(self, "head", make_linear(features, ends[0] + clusters, self.flag("head_bias"), given));
  Module tails = make_layer("ModuleList", {});
  for (int64_t i = 1; i <= clusters; i++) {
    double width = floor_divide(static_cast<double>(features), std::pow(self.real("div_value"), i));
    if (!(width >= 0 && width <= INT32_MAX))
      reject({"argument 'div_value' cannot be ", self.real("div_value")});
    Module tail = make_layer("Sequential", {});
    adopt(*tail, "", make_linear(features, static_cast<int64_t>(width), false, given));
    adopt(*tail, "", make_linear(static_cast<int64_t>(width), ends[i] - ends[i - 1], false, given));
    adopt(*tails, "", tail);
  }
  adopt(self, "tail", tails);
}

Tensor within_cluster(const Layer &self, int64_t cluster, const Tensor &x) {
  return module_forward(module_child_at(self.child("tail"), cluster), x).log_softmax(1);
}

Tensor all_log_probabilities(const Layer &self, const Tensor &x, const Tensor &scores) {
  at::IntArrayRef ends = self.sizes("ends");
  Tensor head = scores.log_softmax(1);
  std::vector<Tensor> parts{head.narrow(1, 0, ends[0])};
  for (int64_t i = 0; i + 1 < static_cast<int64_t>(ends.size()); i++)
    parts.push_back(within_cluster(self, i, x).add(head.narrow(1, ends[0] + i, 1)));
  return at::cat(parts, 1);
}

constexpr const char *kByClusters = "forward_adaptive";

constexpr Class kAdaptive[] = {
    {"AdaptiveLogSoftmaxWithLoss", "", nullptr, build_clusters, kByClusters}};

} // namespace

Classes adaptive_classes() {
  return kAdaptive;
}

TwoTensors module_forward_adaptive(const Module &self, const Tensor &input, const Tensor &target) {
  const Layer &layer = *self;
  Running run(self, kByClusters, input);
  layer.require_dims(run.input, 1, 2);
  layer.require_shape(target, run.input.sizes().slice(0, run.input.dim() - 1), "the target");
  bool batched = run.input.dim() == 2;
  Tensor x = batched ? run.input : run.input.unsqueeze(0), classes = target.reshape(-1);
  at::IntArrayRef ends = layer.sizes("ends");
  layer.require_none(classes.lt(0).logical_or(classes.ge(ends.back())),
                     {"a target is not from 0 to ", ends.back() - 1});

  Tensor output = x.new_zeros({classes.size(0)}), entries = classes.clone();
  for (int64_t i = 0; i + 1 < static_cast<int64_t>(ends.size()); i++) {
    Tensor rows = classes.ge(ends[i]).logical_and(classes.lt(ends[i + 1])).nonzero().squeeze(1);
    if (!rows.numel() && !is_recording())
      continue;
    Tensor places = classes.index_select(0, rows).sub(ends[i]).unsqueeze(1);
    output.index_copy_(
        0, rows, within_cluster(layer, i, x.index_select(0, rows)).gather(1, places).squeeze(1));
    entries.index_fill_(0, rows, ends[0] + i);
  }
  Tensor head = module_forward(layer.child("head"), x).log_softmax(1);
  output.add_(head.gather(1, entries.unsqueeze(1)).squeeze(1));
  Tensor mean = output.neg().mean();
  return {run.finish(batched ? output : output.squeeze(0)), mean};
}

Tensor module_log_prob(const Module &self, const Tensor &input) {
  Running run(self, kByClusters);
  self->require_dims(input, 2, 2);
  return all_log_probabilities(*self, input, module_forward(self->child("head"), input));
}

// Only the rows whose best entry is a cluster need the tails.
Tensor module_predict(const Module &self, const Tensor &input) {
  Running run(self, kByClusters);
  self->require_dims(input, 2, 2);
  Tensor scores = module_forward(self->child("head"), input), best = scores.argmax(1);
  Tensor rows = best.ge(self->sizes("ends")[0]).nonzero().squeeze(1);
  if (!rows.numel() && !is_recording())
    return best;
  Tensor all =
      all_log_probabilities(*self, input.index_select(0, rows), scores.index_select(0, rows));
  return best.index_copy_(0, rows, all.argmax(1));
}

} // namespace atb::nn
