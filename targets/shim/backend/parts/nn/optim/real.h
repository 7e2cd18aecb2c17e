// A number in LBFGS. In Python some are floats and some are tensors of the parameters' precision,
// and which is which varies as the search goes. That decides the rounding, so this keeps track.
#pragma once

#include "record.h"

#include <cmath>

namespace atb::optim {

class Real {
public:
  Real(double number = 0) : number_(number) {}
  Real(Tensor tensor) : tensor_(std::move(tensor)) {}

  double value() const { return is_tensor() ? tensor_.item().toDouble() : number_; }
  IValue to_ivalue() const { return is_tensor() ? IValue(tensor_) : IValue(number_); }

  Tensor times(const Tensor &other) const {
    return is_tensor() ? other.mul(tensor_) : other.mul(number_);
  }
  Real abs() const { return is_tensor() ? Real(tensor_.abs()) : Real(std::abs(number_)); }
  Real sqrt() const { return is_tensor() ? Real(tensor_.sqrt()) : Real(std::sqrt(number_)); }

  friend Real operator+(const Real &a, const Real &b) {
    if (!a.is_tensor())
      return b.is_tensor() ? Real(b.tensor_.add(a.number_)) : Real(a.number_ + b.number_);
    return b.is_tensor() ? a.tensor_.add(b.tensor_) : a.tensor_.add(b.number_);
  }
  friend Real operator*(const Real &a, const Real &b) {
    if (!a.is_tensor())
      return b.is_tensor() ? Real(a.times(b.tensor_)) : Real(a.number_ * b.number_);
    return b.times(a.tensor_);
  }
  friend Real operator/(const Real &a, const Real &b) {
    if (!a.is_tensor())
      return b.is_tensor() ? a * b.tensor_.reciprocal() : Real(a.number_ / b.number_);
    return b.is_tensor() ? a.tensor_.div(b.tensor_) : a.tensor_.div(b.number_);
  }
  friend Real operator-(const Real &a, const Real &b) { return a + b * -1; }

  friend bool operator<(const Real &a, const Real &b) { return a.beside(b) < b.beside(a); }
  friend bool operator<=(const Real &a, const Real &b) { return a.beside(b) <= b.beside(a); }
  friend bool operator>(const Real &a, const Real &b) { return b < a; }
  friend bool operator>=(const Real &a, const Real &b) { return b <= a; }

private:
  bool is_tensor() const { return tensor_.defined(); }

  // A float is rounded to the precision of the tensor that it is compared with.
  double beside(const Real &other) const {
    if (is_tensor() || !other.is_tensor())
      return value();
    return other.tensor_.new_ones({}).mul_(number_).item().toDouble();
  }

  Tensor tensor_;
  double number_ = 0;
};

} // namespace atb::optim
