// Tensors from a host's nested lists, and back.
#include "helpers.h"

#include <ATen/ops/empty.h>
#include <c10/core/DefaultDtype.h>

namespace atb::runtime {
namespace {

class ShapeFinder {
public:
  ShapeFinder(at::IntArrayRef lengths, at::IntArrayRef fallback)
      : shape(fallback.vec()), lengths_(lengths) {
    visit();
  }

  std::vector<int64_t> shape;

private:
  void visit() {
    size_t depth = place_.size();
    if (depth == shape.size())
      return;
    if (next_ == lengths_.size())
      fail(ATB_KIND_VALUE, "there are more lists than lengths");
    int64_t length = lengths_[next_++];
    if (length < 0)
      fail(ATB_KIND_VALUE, c10::str("the list at ", at::IntArrayRef(place_), " is null"));
    if (depth == known_)
      shape[known_++] = length;
    if (length != shape[depth])
      fail(ATB_KIND_VALUE, c10::str("the list at ", at::IntArrayRef(place_), " has length ", length,
                                    ", but those before it have ", shape[depth]));
    if (depth + 1 == shape.size())
      return;
    for (place_.push_back(0); place_.back() < length; place_.back()++)
      visit();
    place_.pop_back();
  }

  at::IntArrayRef lengths_;
  std::vector<int64_t> place_;
  size_t next_ = 0, known_ = 0;
};

template <class T> Tensor filled(at::ArrayRef<at::Scalar> numbers) {
  Tensor flat =
      unfilled_tensor({static_cast<int64_t>(numbers.size())}, c10::CppTypeToScalarType<T>::value);
  std::transform(numbers.begin(), numbers.end(), flat.data_ptr<T>(),
                 [](const at::Scalar &number) { return number.to<T>(); });
  return flat;
}

} // namespace

std::vector<int64_t> nested_shape(at::IntArrayRef lengths, at::IntArrayRef fallback) {
  if (fallback.size() > 64)
    fail(ATB_KIND_VALUE, "a tensor has at most 64 dimensions");
  return ShapeFinder(lengths, fallback).shape;
}

Tensor from_numbers(at::ArrayRef<at::Scalar> numbers, at::IntArrayRef shape) {
  auto any = [&](auto test) { return std::any_of(numbers.begin(), numbers.end(), test); };
  Tensor flat;
  if (any([](const at::Scalar &number) { return number.isComplex(); }))
    flat = filled<c10::complex<double>>(numbers).to(c10::get_default_complex_dtype());
  else if (numbers.empty() ||
           any([](const at::Scalar &number) { return number.isFloatingPoint(); }))
    flat = filled<double>(numbers).to(c10::get_default_dtype());
  else if (any([](const at::Scalar &n) { return !n.isBoolean() && n.type() != at::kLong; }))
    fail(ATB_KIND_VALUE, "an integer does not fit in int64");
  else if (any([](const at::Scalar &number) { return !number.isBoolean(); }))
    flat = filled<int64_t>(numbers);
  else
    flat = filled<bool>(numbers);
  return flat.view(shape).detach();
}

Tensor converted(const Tensor &self, at::ScalarType dtype) {
  return self.to(dtype);
}

std::vector<Tensor> rows_of(const Tensor &self) {
  if (!self.dim())
    fail(ATB_KIND_TYPE, "a tensor with no dimensions has no rows");
  return self.unbind();
}

at::Scalar only_element(const Tensor &self) {
  if (self.numel() != 1)
    fail(ATB_KIND_VALUE, c10::str("the tensor has ", self.numel(), " elements, not one"));
  return self.item();
}

static at::Scalar only_real_element(const Tensor &self) {
  if (self.is_complex())
    fail(ATB_KIND_VALUE, "a complex number is not a real one");
  return only_element(self);
}

double only_real(const Tensor &self) {
  return only_real_element(self).toDouble();
}

// libtorch's own check lets 2 ** 63 through, as the nearest double to the largest integer.
int64_t only_integer(const Tensor &self) {
  at::Scalar number = only_real_element(self);
  bool fits = number.isFloatingPoint() ? number.toDouble() >= -0x1p63 && number.toDouble() < 0x1p63
                                       : number.isBoolean() || number.type() == at::kLong;
  if (!fits)
    fail(ATB_KIND_VALUE, c10::str(number.toDouble(), " does not fit in int64"));
  return number.toLong();
}

bool only_truth(const Tensor &self) {
  return only_element(self).toComplexDouble() != 0.0;
}

} // namespace atb::runtime
