#include "testing.h"

#include "helpers.h"

#include <c10/core/GradMode.h>

#include <iomanip>
#include <sstream>

namespace atb::runtime {
namespace {

template <class Right> Tensor compared(StringView symbol, const Tensor &left, const Right &right) {
  if (symbol == "==")
    return left.eq(right);
  if (symbol == "!=")
    return left.ne(right);
  if (symbol == "<")
    return left.lt(right);
  if (symbol == "<=")
    return left.le(right);
  if (symbol == ">")
    return left.gt(right);
  if (symbol == ">=")
    return left.ge(right);
  fail(ATB_KIND_VALUE, c10::str("there is no comparison ", symbol));
}

StringView mirrored(StringView symbol) {
  if (symbol == "<" || symbol == ">")
    return symbol == "<" ? ">" : "<";
  return symbol == "<=" ? ">=" : symbol == ">=" ? "<=" : symbol;
}

struct Tolerance {
  double relative, absolute;
};

// The figures are those of torch.testing.assert_close.
Tolerance usual_tolerance(at::ScalarType dtype) {
  switch (c10::isQIntType(dtype) ? at::kFloat : c10::toRealValueType(dtype)) {
  case at::kHalf:
    return {1e-3, 1e-5};
  case at::kBFloat16:
    return {1.6e-2, 1e-5};
  case at::kFloat:
    return {1.3e-6, 1e-5};
  case at::kDouble:
    return {1e-7, 1e-7};
  default:
    return {0, 0};
  }
}

template <class T> void require_same(const char *what, const T &actual, const T &expected) {
  if (actual != expected)
    fail(ATB_KIND_VALUE,
         c10::str("the ", what, " is ", actual, ", but ", expected, " was expected"));
}

// Dense, on the CPU, and of a type that every operator below takes.
Tensor as_plain(const Tensor &tensor) {
  Tensor plain = tensor.is_quantized() ? tensor.dequantize() : tensor.to_dense();
  require_data(plain);
  bool is_narrow = plain.is_floating_point() && plain.element_size() == 1;
  if (is_narrow || plain.scalar_type() == at::kComplexHalf)
    return plain.cpu().to(is_narrow ? at::kFloat : at::kComplexFloat);
  return plain.is_floating_point() || plain.is_complex() ? plain.cpu() : plain.cpu().to(at::kLong);
}

std::string place_of(int64_t flat, at::IntArrayRef shape) {
  std::vector<int64_t> place(shape.size());
  for (size_t i = shape.size(); i--; flat /= shape[i])
    place[i] = flat % shape[i];
  return c10::str(at::IntArrayRef(place));
}

// With enough digits to tell neighbouring numbers of that type apart.
std::string number_at(const Tensor &flat, int64_t index) {
  at::Scalar number = flat[index].item();
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::setprecision(c10::toRealValueType(flat.scalar_type()) == at::kDouble ? 17 : 9);
  if (number.isComplex())
    text << number.toComplexDouble();
  else if (number.isFloatingPoint())
    text << number.toDouble();
  else
    text << number.toLong();
  return text.str();
}

} // namespace

void assert_close(const Tensor &actual, const Tensor &expected, Optional<double> rtol,
                  Optional<double> atol, bool equal_nan) {
  Tolerance usual = usual_tolerance(expected.scalar_type());
  Tolerance allowed{rtol.value_or(usual.relative), atol.value_or(usual.absolute)};
  if (!(allowed.relative >= 0 && allowed.absolute >= 0))
    fail(ATB_KIND_VALUE, "rtol and atol must be zero or more");
  require_same("shape", c10::str(actual.sizes()), c10::str(expected.sizes()));
  require_same("dtype", dtype_name(actual.scalar_type()), dtype_name(expected.scalar_type()));
  require_same("device", actual.device(), expected.device());
  require_same("layout", actual.layout(), expected.layout());

  c10::NoGradGuard no_grad;
  Tensor ours = as_plain(actual).flatten(), theirs = as_plain(expected).flatten();
  Tensor wrong = ours.isclose(theirs, allowed.relative, allowed.absolute, equal_nan).logical_not();
  if (allowed.relative == 0 && allowed.absolute == 0) // isclose subtracts, which can overflow
    wrong = wrong.logical_or(ours.ne(theirs).logical_and(ours.eq(ours)));
  int64_t count = wrong.count_nonzero().item().toLong();
  if (!count)
    return;
  at::ScalarType wide = ours.is_complex() ? at::kComplexDouble : at::kDouble;
  Tensor gaps = ours.to(wide).sub(theirs.to(wide)).abs().masked_fill(wrong.logical_not(), -1);
  int64_t worst = gaps.argmax().item().toLong();
  fail(ATB_KIND_VALUE,
       c10::str(count, " of ", ours.numel(), " elements ", count == 1 ? "is" : "are",
                " not close (rtol ", allowed.relative, ", atol ", allowed.absolute,
                "). The largest difference is at ", place_of(worst, actual.sizes()), ": ",
                number_at(ours, worst), ", but ", number_at(theirs, worst), " was expected"));
}

Tensor compare(StringView symbol, Any left, Any right) {
  if (!is_tensor(left))
    return compared(mirrored(symbol), operand<Tensor>(right, 2), operand<at::Scalar>(left, 1));
  if (!is_tensor(right))
    return compared(symbol, operand<Tensor>(left, 1), operand<at::Scalar>(right, 2));
  return compared(symbol, operand<Tensor>(left, 1), operand<Tensor>(right, 2));
}

} // namespace atb::runtime
