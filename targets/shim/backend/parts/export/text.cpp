// Programs, as text for people to read.
#include "../../functions/helpers.h"
#include "program.h"

namespace atb::program {
namespace {

std::string shape_text(at::ScalarType dtype, const runtime::Strings &sizes) {
  return runtime::dtype_name(dtype) + "[" + c10::Join(", ", sizes) + "]";
}

class GraphPrinter {
public:
  GraphPrinter(const Graph &graph, std::string indent)
      : graph_(graph), indent_(std::move(indent)) {}

  std::string text() const {
    std::string lines = "graph(" + listed(graph_.inputs) + "):\n";
    for (const Node &node : graph_.nodes) {
      std::string results = listed(node.results), target = node.target;
      target.erase(0, target.rfind("torch.ops.", 0) == 0 ? strlen("torch.ops.") : 0);
      lines +=
          c10::str(indent_, "  ", results, results.empty() ? "" : " = ", target, "(",
                   listed(node.arguments), ")", node.layer.empty() ? "" : "  # ", node.layer, "\n");
    }
    return lines + indent_ + "  return " + listed(graph_.outputs);
  }

private:
  std::string listed(const std::vector<Operand> &operands) const {
    runtime::Strings parts;
    for (const Operand &operand : operands)
      parts.push_back(text_of(operand));
    return c10::Join(", ", parts);
  }

  std::string text_of(const Operand &operand) const {
    switch (operand.kind) {
    case Operand::kValue:
      return graph_.values[operand.value].name;
    case Operand::kList:
      return "[" + listed(operand.items) + "]";
    case Operand::kGraph:
      return GraphPrinter(*operand.graph, indent_ + "  ").text();
    case Operand::kDevice:
      return "device";
    default:
      return constant_text(operand.constant);
    }
  }

  static std::string constant_text(const IValue &value) {
    if (!value.isTensor() || !value.toTensor().defined())
      return value.isTensor()   ? "None"
             : value.isObject() ? "object"
             : value.isString() ? "'" + value.toStringRef() + "'"
                                : c10::str(value);
    const Tensor &tensor = value.toTensor();
    if (tensor.unsafeGetTensorImpl()->is_wrapped_number())
      return c10::str(IValue(tensor.item()));
    return c10::str(runtime::dtype_name(tensor.scalar_type()), tensor.sizes());
  }

  const Graph &graph_;
  std::string indent_;
};

} // namespace

std::string graph_text(const Graph &graph) {
  return GraphPrinter(graph, "").text();
}

std::string type_text(const Program &program, const Port &port) {
  if (port.kind == Port::kFixed)
    return c10::str("always ", port.fixed);
  if (port.kind == Port::kNumber)
    return port.dtype == at::kLong ? "int" : port.dtype == at::kBool ? "bool" : "float";
  runtime::Strings sizes;
  for (const auto &size : port.sizes)
    sizes.push_back(
        size ? python_text(*size, [&](size_t variable) { return program.variables[variable].name; })
             : "?");
  return shape_text(port.dtype, sizes);
}

} // namespace atb::program
