#include "tensors.h"

#include <ATen/ScalarOps.h>
#include <ATen/ops/_foreach_abs.h>
#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_addcdiv.h>
#include <ATen/ops/_foreach_addcmul.h>
#include <ATen/ops/_foreach_div.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_foreach_maximum.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_neg.h>
#include <ATen/ops/_foreach_reciprocal.h>
#include <ATen/ops/_foreach_sqrt.h>
#include <ATen/ops/maximum.h>
#include <ATen/ops/view_as_real.h>

namespace atb::optim {
namespace {

std::vector<at::Scalar> scalars(const Numbers &numbers) {
  return {numbers.begin(), numbers.end()};
}

Tensors alone(Tensor tensor) {
  return {{std::move(tensor)}, false};
}

Tensors several(std::vector<Tensor> tensors) {
  return {std::move(tensors), true};
}

} // namespace

Tensor real_view(const Tensor &tensor) {
  return tensor.is_complex() ? at::view_as_real(tensor.resolve_conj()) : tensor;
}

Tensor unrounded(double number) {
  return at::native::wrapped_scalar_tensor(number);
}

Tensors Tensors::real() const {
  Tensors views = *this;
  for (Tensor &item : views.items_)
    item = real_view(item);
  return views;
}

Tensors Tensors::neg() const {
  return together_ ? several(at::_foreach_neg(items_)) : alone(one().neg());
}

Tensors Tensors::abs() const {
  return together_ ? several(at::_foreach_abs(items_)) : alone(one().abs());
}

Tensors Tensors::sqrt() const {
  return together_ ? several(at::_foreach_sqrt(items_)) : alone(one().sqrt());
}

Tensors Tensors::add(double value) const {
  return together_ ? several(at::_foreach_add(items_, value)) : alone(one().add(value));
}

Tensors Tensors::add(const Tensors &other, double alpha) const {
  return together_ ? several(at::_foreach_add(items_, other.items_, alpha))
                   : alone(one().add(other.one(), alpha));
}

Tensors Tensors::mul(const Numbers &factors) const {
  return together_ ? several(at::_foreach_mul(items_, scalars(factors)))
                   : alone(one().mul(factors[0]));
}

Tensors Tensors::addcmul(const Tensors &left, const Tensors &right, double value) const {
  return together_ ? several(at::_foreach_addcmul(items_, left.items_, right.items_, value))
                   : alone(one().addcmul(left.one(), right.one(), value));
}

const Tensors &Tensors::sqrt_() const {
  if (together_)
    at::_foreach_sqrt_(items_);
  else
    one().sqrt_();
  return *this;
}

const Tensors &Tensors::reciprocal_() const {
  if (together_)
    at::_foreach_reciprocal_(items_);
  else
    one().reciprocal_();
  return *this;
}

const Tensors &Tensors::add_(double value) const {
  if (together_)
    at::_foreach_add_(items_, value);
  else
    one().add_(value);
  return *this;
}

const Tensors &Tensors::add_(const Numbers &values) const {
  if (together_)
    at::_foreach_add_(items_, scalars(values));
  else
    one().add_(values[0]);
  return *this;
}

const Tensors &Tensors::add_(const Tensors &other, double alpha) const {
  if (together_)
    at::_foreach_add_(items_, other.items_, alpha);
  else
    one().add_(other.one(), alpha);
  return *this;
}

const Tensors &Tensors::mul_(double factor) const {
  if (together_)
    at::_foreach_mul_(items_, factor);
  else
    one().mul_(unrounded(factor));
  return *this;
}

const Tensors &Tensors::mul_(const Tensors &other) const {
  if (together_)
    at::_foreach_mul_(items_, other.items_);
  else
    one().mul_(other.one());
  return *this;
}

const Tensors &Tensors::div_(const Numbers &divisors) const {
  if (together_)
    at::_foreach_div_(items_, scalars(divisors));
  else
    one().div_(divisors[0]);
  return *this;
}

const Tensors &Tensors::div_(const Tensors &other) const {
  if (together_)
    at::_foreach_div_(items_, other.items_);
  else
    one().div_(other.one());
  return *this;
}

const Tensors &Tensors::lerp_(const Tensors &end, double weight) const {
  if (together_)
    at::_foreach_lerp_(items_, end.items_, weight);
  else
    one().lerp_(end.one(), weight);
  return *this;
}

const Tensors &Tensors::maximum_(const Tensors &other) const {
  if (together_)
    at::_foreach_maximum_(items_, other.items_);
  else
    at::maximum_out(const_cast<Tensor &>(one()), one(), other.one());
  return *this;
}

const Tensors &Tensors::addcmul_(const Tensors &left, const Tensors &right, double value) const {
  if (together_)
    at::_foreach_addcmul_(items_, left.items_, right.items_, value);
  else
    one().addcmul_(left.one(), right.one(), value);
  return *this;
}

const Tensors &Tensors::addcdiv_(const Tensors &top, const Tensors &bottom, double value) const {
  if (together_)
    at::_foreach_addcdiv_(items_, top.items_, bottom.items_, value);
  else
    one().addcdiv_(top.one(), bottom.one(), value);
  return *this;
}

const Tensors &Tensors::addcdiv_(const Tensors &top, const Tensors &bottom,
                                 const Numbers &values) const {
  if (together_)
    at::_foreach_addcdiv_(items_, top.items_, bottom.items_, scalars(values));
  else
    one().addcdiv_(top.one(), bottom.one(), values[0]);
  return *this;
}

} // namespace atb::optim
