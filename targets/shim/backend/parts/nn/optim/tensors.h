// Arithmetic on several tensors at once, so that an update is written once for both of Python's
// implementations. Tensors that are `together` go through the _foreach operators, which launch one
// kernel for them all. Otherwise there is exactly one tensor, and it goes through the plain ones.
#pragma once

#include "record.h"

namespace atb::optim {

class Tensors {
public:
  Tensors(std::vector<Tensor> items, bool together)
      : items_(std::move(items)), together_(together) {}

  const std::vector<Tensor> &items() const { return items_; }
  bool together() const { return together_; }

  // Complex tensors as views of pairs of reals.
  Tensors real() const;

  Tensors neg() const;
  Tensors abs() const;
  Tensors sqrt() const;
  Tensors add(double value) const;
  Tensors add(const Tensors &other, double alpha) const;
  Tensors mul(const Numbers &factors) const;
  Tensors addcmul(const Tensors &left, const Tensors &right, double value) const;

  // These change the tensors, and return the list so that they chain. Numbers has one for each.
  const Tensors &sqrt_() const;
  const Tensors &reciprocal_() const;
  const Tensors &add_(double value) const;
  const Tensors &add_(const Numbers &values) const;
  const Tensors &add_(const Tensors &other, double alpha) const;
  const Tensors &mul_(double factor) const;
  const Tensors &mul_(const Tensors &other) const;
  const Tensors &div_(const Numbers &divisors) const;
  const Tensors &div_(const Tensors &other) const;
  const Tensors &lerp_(const Tensors &end, double weight) const;
  const Tensors &maximum_(const Tensors &other) const;
  const Tensors &addcmul_(const Tensors &left, const Tensors &right, double value) const;
  const Tensors &addcdiv_(const Tensors &top, const Tensors &bottom, double value) const;
  const Tensors &addcdiv_(const Tensors &top, const Tensors &bottom, const Numbers &values) const;

private:
  const Tensor &one() const { return items_.front(); }

  std::vector<Tensor> items_;
  bool together_;
};

Tensor real_view(const Tensor &tensor);

// A number as Python passes it to mul_. The overload for a Scalar would round it to half precision.
Tensor unrounded(double number);

} // namespace atb::optim
