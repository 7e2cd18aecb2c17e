// Prints a tensor much as Python does. libtorch's own printer shows every element of any tensor.
#include "../core/context.h"
#include "../core/wrapped.h"
#include "helpers.h"

#include <ATen/core/LegacyTypeDispatch.h>
#include <ATen/ops/view_as_real_ops.h>

#include <cmath>
#include <iomanip>
#include <sstream>

namespace atb::runtime {
namespace {

constexpr int64_t kEdgeItems = 3;
constexpr size_t kLineWidth = 80;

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
  auto as = [&](at::ScalarType dtype) { return with_own_data(shown).cpu().to(dtype).contiguous(); };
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
  Printer(const Tensor &tensor, int precision, bool summarise, size_t indent)
      : sizes_(tensor.sizes().vec()), shown_(tensor), indent_(indent) {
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
    return out.append(",").append(std::max<size_t>(lines, 1), '\n').append(indent_ + dim + 1, ' ');
  }

  std::vector<int64_t> sizes_;
  Tensor shown_;
  std::vector<std::string> texts_;
  size_t indent_, width_ = 0, next_ = 0;
};

// Bits and the like have no arithmetic, so they are shown as the integers that hold them.
bool has_numbers(at::ScalarType dtype) {
  std::string name = dtype_name(dtype);
  bool is_narrow = name.size() <= 5 && name.back() < '8' && std::isalpha(name[name.size() - 2]);
  return !is_narrow && name.rfind("bits", 0) != 0 && name.rfind("float4", 0) != 0;
}

Tensor as_numbers(const Tensor &tensor) {
  if (tensor.is_quantized())
    return tensor.dequantize();
  if (tensor.is_mkldnn())
    return tensor.to_dense();
  require_data(tensor);
  if (has_numbers(tensor.scalar_type()))
    return tensor;
  return with_own_data(tensor).view(tensor.element_size() == 1 ? at::kByte : at::kShort);
}

using Parts = std::vector<std::pair<const char *, Tensor>>;

Parts parts_of_sparse(const Tensor &tensor) {
  switch (tensor.layout()) {
  case at::kSparse:
    return {{"indices", tensor._indices()}, {"values", tensor._values()}};
  case at::kSparseCsr:
  case at::kSparseBsr:
    return {{"crow_indices", tensor.crow_indices()},
            {"col_indices", tensor.col_indices()},
            {"values", tensor.values()}};
  case at::kSparseCsc:
  case at::kSparseBsc:
    return {{"ccol_indices", tensor.ccol_indices()},
            {"row_indices", tensor.row_indices()},
            {"values", tensor.values()}};
  default:
    return {};
  }
}

class Text {
public:
  Text(int precision, int64_t threshold) : precision_(precision), threshold_(threshold) {}

  std::string take() { return std::move(out_); }

  void add(const Tensor &tensor) {
    out_ += tensor.is_nested() ? "nested_tensor(" : "tensor(";
    if (tensor.is_meta())
      out_ += tensor.is_nested() ? "..." : c10::str("..., shape=", tensor.sizes());
    else if (tensor.is_nested())
      add_nested(tensor);
    else if (Parts parts = parts_of_sparse(tensor); !parts.empty())
      add_sparse(tensor, parts);
    else
      add_values(tensor);
    add_facts(tensor);
    out_ += ')';
  }

private:
  size_t column() const { return out_.size() - (out_.rfind('\n') + 1); }

  void add_values(const Tensor &tensor) {
    bool summarise = tensor.numel() > threshold_;
    if (tensor.numel())
      Printer(as_numbers(tensor), precision_, summarise, column()).print(out_, 0);
    else
      out_ += "[]";
    if (summarise || (!tensor.numel() && tensor.dim() != 1))
      out_ += c10::str(", shape=", tensor.sizes());
  }

  void add_sparse(const Tensor &tensor, const Parts &parts) {
    std::string next_line = ",\n" + std::string(column(), ' ');
    for (const auto &[name, part] : parts) {
      out_.append(name).append("=tensor(");
      add_values(part);
      out_.append(")").append(next_line);
    }
    out_ += c10::str("shape=", tensor.sizes(), ", nnz=", tensor._nnz());
  }

  void add_nested(const Tensor &tensor) {
    out_ += '[';
    const char *separator = "\n  ";
    for (const Tensor &item : tensor.unbind()) {
      out_.append(std::exchange(separator, ",\n  ")).append("tensor(");
      add_values(item);
      out_ += ')';
    }
    out_ += "\n]";
  }

  void add_facts(const Tensor &tensor) {
    at::ScalarType dtype = tensor.scalar_type();
    if (dtype != at::kFloat && dtype != at::kLong && dtype != at::kBool)
      out_ += ", dtype=" + dtype_name(dtype);
    if (tensor.is_quantized() && !tensor.is_meta())
      add_quantization(tensor);
    if (tensor.layout() != at::kStrided)
      out_ += c10::str(", layout=", tensor.layout());
    if (!tensor.is_cpu())
      out_ += ", device=" + tensor.device().str();
    if (tensor.requires_grad())
      out_ += ", requires_grad=true";
  }

  void add_quantization(const Tensor &tensor) {
    if (tensor.qscheme() == at::kPerTensorAffine) {
      out_ += c10::str(", scale=", tensor.q_scale(), ", zero_point=", tensor.q_zero_point());
      return;
    }
    out_ += ",\n       scale=";
    add_values(tensor.q_per_channel_scales());
    out_ += ",\n       zero_point=";
    add_values(tensor.q_per_channel_zero_points());
    out_ += c10::str(", axis=", tensor.q_per_channel_axis());
  }

  std::string out_;
  int precision_;
  int64_t threshold_;
};

} // namespace

std::string to_text(const Tensor &self, int64_t precision, int64_t threshold) {
  if (precision < 0 || precision > 30)
    fail(ATB_KIND_VALUE, "the precision must be from 0 to 30");
  // Autograd cannot track a view of a sparse tensor's values, and need not track any of these.
  at::AutoDispatchBelowADInplaceOrView untracked;
  Text text(static_cast<int>(precision), threshold);
  UnderTransforms none(nullptr);
  text.add(unwrapped(self));
  return text.take();
}

} // namespace atb::runtime
