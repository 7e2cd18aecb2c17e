#include "link.h"

#include "../../functions/model_tensors.h"
#include "../../functions/source.h"
#include "operators.h"

#include <set>

namespace atb::program {
namespace {

void apply_to_numbers(const Node &node, const Frame &, Stack &stack) {
  c10::SmallVector<Number, 3> operands;
  for (const IValue &value : stack)
    operands.push_back(value.toScalar());
  stack = {compute(*node.function, operands)};
}

const Builtin *find_builtin(const std::string &target) {
  for (const char *prefix : {"torch.ops.higher_order.", "torch._functorch.predispatch."})
    for (auto table : {control_flow_builtins(), wrapper_builtins()})
      for (const Builtin &builtin : table)
        if (target == prefix + std::string(builtin.name))
          return &builtin;
  return nullptr;
}

class Linker {
public:
  explicit Linker(const runtime::Strings &allowed) : allowed_(allowed.begin(), allowed.end()) {}

  void link(Graph &graph) {
    for (Node &node : graph.nodes)
      try {
        link(node);
      } catch (const std::invalid_argument &problem) {
        refuse_content(problem.what(), " (in ", describe_node(node), ")");
      }
    plan_releases(graph);
  }

  std::set<std::string> missing, refused;

private:
  Optional<c10::OperatorHandle> find(const std::string &target) {
    auto name = operator_name_of(target);
    auto op =
        name ? c10::Dispatcher::singleton().findSchema(*name) : Optional<c10::OperatorHandle>();
    if (!op)
      missing.insert(name ? c10::toString(*name) : target);
    else if (may_use_files_or_network(op->schema()) && !allowed_.count(name->name) &&
             !allowed_.count(c10::toString(*name)))
      refused.insert(name->name);
    return op;
  }

  void link_builtin(Node &node, const Builtin &builtin) {
    if (node.arguments.size() < builtin.form.size())
      refuse_content(builtin.name, " needs at least ", builtin.form.size(), " arguments");
    for (size_t i = 0; i < builtin.form.size(); i++) {
      Operand &argument = node.arguments[i];
      if ((builtin.form[i] == 'g') != (argument.kind == Operand::kGraph) ||
          (builtin.form[i] == 'o') != (argument.kind == Operand::kOperator))
        refuse_content("argument ", i, " of ", builtin.name, " is of the wrong kind");
      if (argument.kind == Operand::kGraph)
        link(*argument.graph);
      if (argument.kind == Operand::kOperator &&
          !(builtin.name == "with_effects" &&
            argument.constant == "torch.ops.higher_order.call_torchbind"))
        node.op = find(argument.constant.toStringRef());
    }
    node.run = builtin.run;
  }

  void link(Node &node) {
    if (node.target == "torch.sym_sum" && node.arguments.size() == 1) {
      node.arguments = std::vector(node.arguments[0].items);
      node.target = "_operator.add";
    }
    if ((node.function = find_number_function(node.target, node.arguments.size())))
      node.run = apply_to_numbers;
    else if (const Builtin *builtin = find_builtin(node.target))
      link_builtin(node, *builtin);
    else if (auto op = find(node.target))
      bind_operator(node, *op);
  }

  std::set<std::string> allowed_;
};

} // namespace

void link_graph(Graph &graph, const runtime::Strings &allowed) {
  Linker linker(allowed);
  linker.link(graph);
  auto listed = [](const std::set<std::string> &names) {
    return runtime::some_of({names.begin(), names.end()});
  };
  if (!linker.refused.empty())
    refuse_content("it calls ", listed(linker.refused),
                   ", which may use files or the network. If you trust the file, name each in the "
                   "argument 'allow'");
  if (!linker.missing.empty())
    throw MissingOperators("it calls " + listed(linker.missing) +
                           ", which libtorch " TORCH_VERSION
                           " lacks. If that is an extension's, load its library first");
}

void plan_releases(Graph &graph) {
  std::vector<bool> is_read(graph.values.size());
  each_value(graph.outputs, [&](size_t value) { is_read[value] = true; });
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    node->last_reads = node->unread_results = {};
    each_value(node->results, [&](size_t value) {
      if (!is_read[value])
        node->unread_results.push_back(value);
    });
    each_value(node->arguments, [&](size_t value) {
      if (!is_read[value])
        node->last_reads.push_back(value);
      is_read[value] = true;
    });
  }
}

} // namespace atb::program
