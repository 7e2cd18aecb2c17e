// Chooses a form for each layer's weight, and the kernels that multiply by it. Which is fastest
// depends on the processor, so each shape of layer is timed once.
#include "kernel.h"
#include "matching.h"
#include "passes.h"

#include <c10/util/accumulate.h>

#include <chrono>

namespace atb::program::optimizing {
namespace {

// Layers are timed at no more than these sizes.
constexpr int64_t kMostTimedRows = 128, kMostTimedBatch = 2, kMostTimedElements = 1 << 21;
// A timed weight stays in the cache. Those of a larger model do not, and come at about this rate.
constexpr double kCachedBytes = 32e6, kBytesPerSecond = 15e9;
// A form that fuses, or is smaller, may be this much slower by itself.
constexpr double kAllowance = 1.1;
// The int8 kernel reads whole blocks of a row. A small weight is not worth the error.
constexpr int64_t kInt8Block = 32, kLeastInt8Elements = 4096;
// With no timing, this many rows are many.
constexpr int64_t kUsualManyRows = 8;

struct Form {
  at::ScalarType dtype;
  bool is_packed;
  Kernel::Method for_few, for_many;
  int64_t many_rows = kUsualManyRows;
};

// A weight and the scales of its rows, which only int8 has.
struct Stored {
  Tensor weight, scales;
};

Stored quantised(const Tensor &weight) {
  Stored stored{weight.new_empty(weight.sizes(), at::kChar),
                weight.new_empty({weight.size(0)}, at::kBFloat16)};
  int64_t step = std::max<int64_t>(1, (1 << 18) / weight.size(1));
  for (int64_t row = 0; row < weight.size(0); row += step) {
    Tensor part = weight.slice(0, row, row + step).to(at::kFloat),
           scales = stored.scales.slice(0, row, row + step);
    scales.copy_(part.abs().amax(1).div_(127).clamp_min_(1e-30));
    stored.weight.slice(0, row, row + step)
        .copy_(part.div(scales.unsqueeze(1)).round_().clamp_(-127, 127));
  }
  return stored;
}

// A layer as the graph has it.
struct Layer {
  Tensor weight;
  Fact input;
  Optional<Convolution> convolution;

  int64_t rows() const {
    return c10::multiply_integers(input.sizes) / std::max<int64_t>(1, input.sizes.back());
  }

  Kernel kernel(const Form &form) const {
    Kernel kernel;
    kernel.convolution = convolution;
    kernel.weight_sizes = weight.sizes().vec();
    kernel.for_few = form.for_few;
    kernel.for_many = form.for_many;
    kernel.many_rows = form.many_rows;
    kernel.form = form.dtype == weight.scalar_type() ? ""
                  : form.dtype == at::kChar          ? "int8"
                                                     : "bfloat16";
    if (form.is_packed)
      kernel.form = "packed" + (kernel.form.empty() ? "" : "_" + kernel.form);
    return kernel;
  }

  Stored stored(const Form &form) const {
    if (form.dtype == at::kChar)
      return quantised(weight);
    Tensor converted = weight.to(form.dtype);
    return {form.is_packed ? kernel(form).packed(converted, input.sizes) : converted, {}};
  }
};

Layer layer_of(const Node &node, const Fact &input) {
  Layer layer{floats_in(node.arguments[1]), input, {}};
  auto numbers = [&](size_t argument) {
    std::vector<int64_t> all = node.arguments[argument].constant.toIntVector();
    all.resize(input.sizes.size() - 2, all.at(0));
    return all;
  };
  if (calls(node, "convolution"))
    layer.convolution = {numbers(3), numbers(4), numbers(5), node.arguments[8].constant.toInt()};
  return layer;
}

// The forms that a layer's weight may take, with the preferred one last.
std::vector<Form> forms_for(const Layer &layer, const WeightUses &uses, Precision precision) {
  const Tensor &weight = layer.weight;
  at::ScalarType own = weight.scalar_type();
  bool may_change = uses.layers(weight), is_linear = !layer.convolution;
  bool may_pack = may_change && !uses.is_table(weight) && (is_linear || uses.layers(weight) == 1);
  bool narrows = may_change && precision == Precision::kBFloat16 && own == at::kFloat;
  if (!weight.is_cpu())
    return {{narrows ? at::kBFloat16 : own, false, Kernel::kPlain, Kernel::kPlain}};
  if (precision == Precision::kInt8 && may_change && is_linear && own != at::kDouble &&
      weight.size(1) % kInt8Block == 0 && weight.numel() >= kLeastInt8Elements &&
      optional_operator("aten::_weight_int8pack_mm"))
    return {{at::kChar, false, Kernel::kInt8, Kernel::kWidened}};
  std::vector<Form> forms;
  for (at::ScalarType dtype : narrows ? std::vector{own, at::kBFloat16} : std::vector{own}) {
    bool is_native = has_onednn(dtype), widens = !is_native && c10::elementSize(dtype) == 2;
    if (is_linear)
      forms.push_back({dtype, false, Kernel::kPlain,
                       is_native ? Kernel::kOneDnn
                       : widens  ? Kernel::kWidened
                                 : Kernel::kPlain});
    else if (dtype == own)
      forms.push_back({dtype, false, Kernel::kPlain, Kernel::kPlain});
    if (is_native && may_pack)
      forms.push_back({dtype, true, Kernel::kOneDnn, Kernel::kOneDnn});
  }
  return forms;
}

// One layer in one form, cut down to a size that is quick to time.
class Stopwatch {
public:
  Stopwatch(Layer layer, const Form &form) : layer_(std::move(layer)), form_(form) {
    if (layer_.convolution)
      layer_.input.sizes[0] = std::clamp<int64_t>(layer_.input.sizes[0], 1, kMostTimedBatch);
    else
      layer_.weight = layer_.weight.slice(
          0, 0, std::max<int64_t>(64, kMostTimedElements / layer_.weight.size(1)));
    stored_ = layer_.stored(form);
  }

  // A packed convolution gets its input from another, in the dtype and the layout that it wants.
  double seconds(Kernel::Method method, int64_t rows) const {
    Tensor input = layer_.weight.new_ones(
        layer_.convolution ? layer_.input.sizes : std::vector{rows, layer_.weight.size(1)});
    if (layer_.convolution && form_.is_packed)
      input = input.movedim(1, -1).contiguous().movedim(-1, 1).to(form_.dtype);
    Kernel kernel = layer_.kernel({form_.dtype, form_.is_packed, method, method});
    double least = INFINITY, total = 0;
    for (int turn = 0; turn < 2 || (turn < 12 && total < 0.004); turn++) {
      Stack stack{
          input, stored_.weight, {}, stored_.scales.defined() ? stored_.scales : IValue(), {}, {}};
      auto start = std::chrono::steady_clock::now();
      kernel.run({}, Frame{c10::kCPU}, stack);
      double taken =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      least = std::min(least, taken);
      total += turn ? taken : 0; // the first call also compiles
    }
    return least;
  }

  // The fewest rows for which the form's second method is the faster.
  int64_t many_rows() const {
    for (int64_t rows = 1; form_.for_few != form_.for_many && rows <= kMostTimedRows; rows *= 2)
      if (seconds(form_.for_many, rows) < seconds(form_.for_few, rows))
        return rows;
    return INT64_MAX;
  }

  double bytes() const {
    return static_cast<double>(layer_.weight.numel()) *
           static_cast<double>(c10::elementSize(form_.dtype));
  }

private:
  Layer layer_;
  Form form_;
  Stored stored_;
};

Form fastest(const Layer &layer, std::vector<Form> forms, bool is_cached) {
  int64_t rows = std::clamp<int64_t>(layer.rows(), 1, kMostTimedRows);
  Form best = forms[0];
  double least = INFINITY;
  for (Form &form : forms) {
    Stopwatch watch(layer, form);
    form.many_rows = watch.many_rows();
    double seconds =
        std::max(watch.seconds(rows < form.many_rows ? form.for_few : form.for_many, rows),
                 is_cached ? 0 : watch.bytes() / kBytesPerSecond);
    if (seconds < least * kAllowance)
      best = form;
    least = std::min(least, seconds);
  }
  return best;
}

class Chooser {
public:
  explicit Chooser(Editor &editor) : editor_(editor), uses_(editor) {
    for (const Node &node : editor.draft.graph.nodes)
      if (has_weights(editor, node))
        choose(node);
  }

  bool rewrite(Node &node) {
    if (calls(node, "embedding") && node.results.size() == 1)
      return look_up_rows(node);
    auto chosen = has_weights(editor_, node) ? chosen_.find(place_of(floats_in(node.arguments[1])))
                                             : chosen_.end();
    Optional<Fact> input =
        chosen == chosen_.end() ? Optional<Fact>() : editor_.fact(node.arguments[0]);
    if (!input)
      return false;
    Layer layer = layer_of(node, *input);
    const Form &form = chosen->second;
    Stored stored = stored_form(layer, form);
    Tensor bias = floats_in(node.arguments[2]);
    node.arguments.resize(1);
    for (const Tensor &each :
         {stored.weight, bias.defined() && !stored.scales.defined() ? bias.to(form.dtype) : bias,
          stored.scales})
      node.arguments.push_back(each.defined() ? constant(each) : Operand());
    node.arguments.resize(Kernel::kArguments);
    layer.kernel(form).install(node);
    return editor_.become(std::move(node));
  }

private:
  void choose(const Node &node) {
    Optional<Fact> input = editor_.fact(node.arguments[0]);
    if (!input || !c10::multiply_integers(input->sizes))
      return;
    Layer layer = layer_of(node, *input);
    std::vector<Form> forms = forms_for(layer, uses_, editor_.draft.precision);
    std::string shape = c10::str(node.target, layer.weight.sizes(), layer.weight.scalar_type(),
                                 at::IntArrayRef(input->sizes));
    for (const Operand &argument : c10::ArrayRef<Operand>(node.arguments).slice(3))
      shape += c10::str(argument.constant);
    for (const Form &form : forms)
      shape += c10::str(form.dtype, form.is_packed);
    auto [entry, is_new] = by_shape_.emplace(shape, forms.back());
    Form &form = entry->second;
    bool has_choice = forms.size() > 1 || form.for_few != form.for_many;
    if (is_new && has_choice && editor_.draft.is_timed)
      form = fastest(layer, forms, static_cast<double>(uses_.bytes) < kCachedBytes);
    if (form.dtype != input->dtype || form.for_many != Kernel::kPlain)
      chosen_.emplace(place_of(layer.weight), form);
  }

  Stored stored_form(const Layer &layer, const Form &form) {
    auto [entry, is_new] = stored_.emplace(place_of(layer.weight), Stored());
    return is_new ? entry->second = layer.stored(form) : entry->second;
  }

  // An embedding that is tied to a layer reads the layer's form of the weight.
  bool look_up_rows(const Node &node) {
    Tensor table = floats_in(node.arguments[0]);
    auto chosen = table.defined() ? chosen_.find(place_of(table)) : chosen_.end();
    if (chosen == chosen_.end() || chosen->second.dtype == table.scalar_type())
      return false;
    Stored stored =
        stored_form({table, {table.scalar_type(), {}, {}, table.device()}, {}}, chosen->second);
    auto rows_of = [&](const Tensor &tensor) {
      return editor_.call("embedding", {constant(tensor), node.arguments[1]});
    };
    if (!stored.scales.defined())
      return editor_.become("_to_copy", {rows_of(stored.weight), constant(table.scalar_type())});
    return editor_.become(
        "mul.Tensor",
        {rows_of(stored.weight), rows_of(stored.scales.to(table.scalar_type()).unsqueeze(1))});
  }

  Editor &editor_;
  WeightUses uses_;
  std::map<std::string, Form> by_shape_;
  std::map<Place, Form> chosen_;
  std::map<Place, Stored> stored_;
};

} // namespace

size_t choose_kernels(Editor &editor) {
  Chooser chooser(editor);
  return editor.rewrite([&](Node &node) { return chooser.rewrite(node); });
}

} // namespace atb::program::optimizing
