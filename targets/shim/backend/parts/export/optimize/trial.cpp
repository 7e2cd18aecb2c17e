#include "trial.h"

#include "../link.h"

namespace atb::program::optimizing {
namespace {

double difference_of(const IValue &got, const IValue &wanted, bool is_lossy) {
  if (!got.isTensor() || !wanted.isTensor()) {
    if (got.isDouble() && wanted.isDouble() && got != wanted &&
        !(std::isnan(got.toDouble()) && std::isnan(wanted.toDouble())))
      return std::abs(got.toDouble() / wanted.toDouble() - 1);
    return got.isTensor() == wanted.isTensor() &&
                   (is_lossy || got.isDouble() || !got.isScalar() || got == wanted)
               ? 0
               : INFINITY;
  }
  Tensor a = got.toTensor(), b = wanted.toTensor();
  if (!fact_of(a) || !fact_of(b))
    return fact_of(a) || fact_of(b) ? INFINITY : 0;
  bool is_whole = !b.is_floating_point() && !b.is_complex();
  if (a.scalar_type() != b.scalar_type() || a.device() != b.device())
    return INFINITY;
  if (a.sizes() != b.sizes()) // which may depend on the values
    return is_lossy ? 0 : INFINITY;
  if (!b.numel() || b.is_meta() || is_whole)
    return !b.numel() || b.is_meta() || is_lossy || a.equal(b) ? 0 : INFINITY;
  at::ScalarType wide = b.element_size() < 4 ? at::kFloat : b.scalar_type();
  a = a.to(wide);
  b = b.to(wide);
  Tensor agree = a.eq(b).logical_or_(a.isnan().logical_and_(b.isnan()));
  auto error = a.sub(b).abs().masked_fill_(agree, 0).max().item<double>();
  // Masks fill with the dtype's extremes, which would hide any error.
  Tensor sizes = b.abs();
  auto scale = sizes.masked_fill_(sizes.lt(1e30).logical_not_(), 0).max().item<double>();
  return std::isnan(error) ? INFINITY : error > 0 ? error / scale : 0;
}

} // namespace

Trial::Trial(Draft &draft, Stack inputs) : inputs_(std::move(inputs)), draws_{{c10::kCPU}, {}} {
  if (!draft.device.is_cpu() && !draft.device.is_meta())
    draws_.devices.push_back(draft.device);
  Aliasing aliasing = find_aliasing(draft.graph);
  for (const Operand &input : draft.graph.inputs)
    is_written_.push_back(input.kind == Operand::kValue && aliasing.is_written(input.value));
  expected_ = run(draft, SegmentDraws::kRecord, [&](size_t value, const IValue &result) {
    const Optional<Fact> &fact = draft.facts[value] = fact_of(result);
    if (fact && fact->dtype != at::kDouble && c10::isFloatingType(fact->dtype))
      tolerance_ = std::max(tolerance_, fact->dtype == at::kFloat  ? 1e-4
                                        : fact->dtype == at::kHalf ? 1e-2
                                                                   : 8e-2);
  });
}

// What was written to the inputs is among the results.
Stack Trial::run(const Draft &draft, SegmentDraws::Role role, Watcher watch) {
  Stack inputs = inputs_, written;
  for (size_t i = 0; i < inputs.size(); i++)
    if (is_written_[i] && inputs[i].isTensor())
      written.push_back(inputs[i] = inputs[i].toTensor().clone());
  SegmentDraws draws(draws_, role);
  VmapGuard guard;
  Stack results = run_graph(draft.graph, draft.device, std::move(inputs), watch);
  results.insert(results.end(), written.begin(), written.end());
  return results;
}

double Trial::difference(const Draft &draft, bool is_lossy) {
  Stack results = run(draft, SegmentDraws::kReplay);
  double largest = 0;
  for (size_t i = 0; i < results.size(); i++)
    largest = std::max(largest, difference_of(results[i], expected_[i], is_lossy));
  return largest;
}

} // namespace atb::program::optimizing
