// Prints a tensor much as Python does. libtorch's own printer shows every element of any tensor.
#include "functions.h"

#include <ATen/ops/view_as_real_ops.h>
#include <c10/core/GradMode.h>

#include <cmath>
#include <iomanip>
#include <sstream>

namespace atb::runtime {
namespace {

constexpr int64_t kEdgeItems = 3;
constexpr size_t kLineWidth = 80, kIndent = sizeof "tensor(" - 1;

// As libtorch-decls/types.yaml names them.
std::string dtype_name(at::ScalarType dtype) {
  std::string bits = std::to_string(8 * c10::elementSize(dtype)), name = c10::toString(dtype);
  if (dtype == at::kHalf || dtype == at::kFloat || dtype == at::kDouble)
    return "float" + bits;
  if (dtype == at::kComplexHalf || dtype == at::kComplexFloat || dtype == at::kComplexDouble)
    return "complex" + bits;
  if (dtype <= at::kLong)
    return (dtype == at::kByte ? "uint" : "int") + bits;
  std::transform(name.begin(), name.end(), name.begin(), [](char c) { return std::tolower(c); });
  return name;
}

// One notation for all the numbers, so that they line up.
std::vector<std::string> spell_floats(const Tensor &numbers, int precision) {
  const double *first = numbers.const_data_ptr<double>(), *last = first + numbers.numel();
  double largest = 0, smallest = INFINITY;
  bool whole = true;
  for (const double *number = first; number < last; number++)
    if (std::isfinite(*number) && *number != 0) {
      largest = std::max(largest, std::abs(*number));
      smallest = std::min(smallest, std::abs(*number));
      whole = whole && *number == std::floor(*number);
    }
  bool scientific = largest > 1e8 || smallest < 1e-4;
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  stream << (scientific ? std::scientific : std::fixed) << std::showpoint
         << std::setprecision(whole && !scientific ? 0 : precision);
  std::vector<std::string> texts;
  for (const double *number = first; number < last; number++) {
    stream.str("");
    stream << *number;
    texts.push_back(std::isnan(*number) ? "nan" : stream.str());
  }
  return texts;
}

std::vector<std::string> spell(const Tensor &shown, int precision) {
  auto as = [&](at::ScalarType dtype) {
    return shown.cpu().to(dtype).resolve_conj().resolve_neg().contiguous();
  };
  if (shown.is_floating_point())
    return spell_floats(as(at::kDouble), precision);
  std::vector<std::string> texts;
  if (shown.is_complex()) {
    auto parts = spell_floats(at::_ops::view_as_real::call(as(at::kComplexDouble)), precision);
    for (size_t i = 0; i < parts.size(); i += 2)
      texts.push_back(parts[i] + (parts[i + 1][0] == '-' ? "" : "+") + parts[i + 1] + "j");
    return texts;
  }
  Tensor integers = as(at::kLong);
  bool is_unsigned = dtype_name(shown.scalar_type())[0] == 'u';
  for (int64_t i = 0; i < integers.numel(); i++) {
    int64_t number = integers.const_data_ptr<int64_t>()[i];
    texts.push_back(shown.scalar_type() == at::kBool ? (number ? "true" : "false")
                    : is_unsigned                    ? std::to_string(static_cast<uint64_t>(number))
                                                     : std::to_string(number));
  }
  return texts;
}

class Printer {
public:
  Printer(const Tensor &tensor, int precision, bool summarise) : sizes_(tensor.sizes().vec()) {
    shown_ = tensor;
    auto cut = [&](int64_t size) { return summarise && size > 2 * kEdgeItems; };
    for (int64_t dim = 0; dim < tensor.dim(); dim++)
      if (cut(tensor.size(dim))) // views first, so that nothing large is copied
        shown_ = shown_.unfold(dim, kEdgeItems, tensor.size(dim) - kEdgeItems)
                     .movedim(-1, dim + 1)
                     .flatten(dim, dim + 1);
    texts_ = spell(shown_, precision);
    for (const std::string &text : texts_)
      width_ = std::max(width_, text.size());
  }

  void print(std::string &out, size_t dim) {
    if (dim == sizes_.size()) {
      out.append(width_ - texts_[next_].size(), ' ').append(texts_[next_]);
      next_++;
      return;
    }
    int64_t count = shown_.size(static_cast<int64_t>(dim));
    out += '[';
    for (int64_t i = 0; i < count; i++) {
      if (i == kEdgeItems && count < sizes_[dim])
        separate(out, dim).append("...");
      print(i ? separate(out, dim) : out, dim + 1);
    }
    out += ']';
  }

private:
  std::string &separate(std::string &out, size_t dim) const {
    size_t lines = sizes_.size() - dim - 1, column = out.size() - (out.rfind('\n') + 1);
    if (!lines && column + width_ + 3 <= kLineWidth)
      return out += ", ";
    return out.append(",").append(std::max<size_t>(lines, 1), '\n').append(kIndent + dim + 1, ' ');
  }

  std::vector<int64_t> sizes_;
  Tensor shown_;
  std::vector<std::string> texts_;
  size_t width_ = 0, next_ = 0;
};

} // namespace

std::string to_text(const Tensor &self, int64_t precision, int64_t threshold) {
  if (precision < 0 || precision > 30)
    fail(ATB_KIND_VALUE, "the precision must be from 0 to 30");
  c10::NoGradGuard no_grad;
  bool has_values = self.layout() == at::kStrided && !self.is_nested() && !self.is_meta();
  bool summarise = has_values && self.numel() > threshold;
  std::string out = "tensor(";
  if (has_values && self.numel())
    Printer(self.is_quantized() ? self.dequantize() : self, static_cast<int>(precision), summarise)
        .print(out, 0);
  else
    out += has_values ? "[]" : self.is_nested() ? "nested" : "...";

  if (!self.is_nested() && (!has_values || summarise || (!self.numel() && self.dim() != 1)))
    out += c10::str(", shape=", self.sizes());
  at::ScalarType dtype = self.scalar_type();
  if (dtype != at::kFloat && dtype != at::kLong && dtype != at::kBool)
    out += ", dtype=" + dtype_name(dtype);
  if (self.layout() != at::kStrided)
    out += c10::str(", layout=", self.layout());
  if (!self.is_cpu())
    out += ", device=" + self.device().str();
  return out + (self.requires_grad() ? ", requires_grad=true)" : ")");
}

} // namespace atb::runtime
