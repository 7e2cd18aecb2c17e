// Brings activations into the form that a kernel can take over.
#include "kernel.h"
#include "matching.h"
#include "passes.h"

#include <cmath>

namespace atb::program::optimizing {
namespace {

// Looks back from a value for the arithmetic that made it. Both orders of operands are tried.
class Formula {
public:
  using Test = std::function<bool(const Operand &)>;

  explicit Formula(const Editor &editor) : editor_(editor) {}

  // The one input of the formula. Its first use must come before any other in the pattern.
  Test input() {
    return [this](const Operand &operand) {
      if (operand.kind != Operand::kValue || editor_.is_written(operand))
        return false;
      found = operand;
      return true;
    };
  }
  Test same_input() {
    return [this](const Operand &operand) {
      return operand.kind == Operand::kValue && operand.value == found.value;
    };
  }
  static Test number(double wanted) {
    return [wanted](const Operand &operand) {
      return std::abs(number_in(operand).value_or(NAN) - wanted) <= 1e-7 * wanted;
    };
  }
  Test call(const char *names, const Test &first, const Test &second = {}) const {
    return [this, names, first, second](const Operand &operand) {
      const Node *node = editor_.producer(operand);
      return node && matches(*node, names, first, second);
    };
  }
  Test sum(const Test &a, const Test &b) const { return call("add.Tensor add.Scalar", a, b); }
  Test product(const Test &a, const Test &b) const { return call(kProduct, a, b); }

  static bool matches(const Node &node, const char *names, const Test &first, const Test &second) {
    const std::vector<Operand> &given = node.arguments;
    if (!calls(node, names) || (given.size() > 2 && number_in(given[2]) != 1.0))
      return false;
    if (!second)
      return first(given[0]);
    return (first(given[0]) && second(given[1])) ||
           (!calls(node, "pow.Tensor_Scalar") && first(given[1]) && second(given[0]));
  }

  static constexpr const char *kProduct = "mul.Tensor mul.Scalar";
  Operand found;

private:
  const Editor &editor_;
};

} // namespace

size_t recognise_activations(Editor &editor) {
  Formula is(editor);
  auto x = is.same_input(), half_of_x = is.product(is.input(), Formula::number(0.5));
  auto cubic = is.sum(x, is.product(is.call("pow.Tensor_Scalar", x, Formula::number(3)),
                                    Formula::number(0.044715)));
  auto tanh_form = is.sum(is.call("tanh", is.product(cubic, Formula::number(std::sqrt(2 / M_PI)))),
                          Formula::number(1));
  auto sigmoid = is.call("sigmoid", x);
  return editor.rewrite([&](Node &node) {
    auto has_form = [&](const Formula::Test &first, const Formula::Test &second) {
      if (!Formula::matches(node, Formula::kProduct, first, second) || node.results.size() != 1)
        return false;
      Optional<Fact> before = editor.fact(is.found), after = editor.fact(node.results[0]);
      return before && after && before->dtype == after->dtype && c10::isFloatingType(after->dtype);
    };
    if (has_form(half_of_x, tanh_form))
      return editor.become("gelu", {is.found, constant("tanh")});
    return has_form(is.input(), sigmoid) && editor.become("silu", {is.found});
  });
}

// A linear layer that was decomposed has a view between it and its activation.
size_t move_activations_before_views(Editor &editor) {
  return editor.rewrite([&](Node &node) {
    if (!activation_of(node) || editor.is_pinned(node.results[0]))
      return false;
    const Node *view = editor.sole_producer(node.arguments[0]);
    if (!calls(view, "view reshape _unsafe_view") ||
        !calls(editor.sole_producer(view->arguments[0]), "linear"))
      return false;
    node.arguments[0].value = view->arguments[0].value;
    Operand activated = editor.add_with_new_result(node, editor.fact(view->arguments[0]));
    return editor.become("reshape", {activated, view->arguments[1]});
  });
}

} // namespace atb::program::optimizing
