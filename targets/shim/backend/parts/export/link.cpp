#include "link.h"

#include "../../functions/model_tensors.h"
#include "../../functions/source.h"
#include "operators.h"

#include <torch/csrc/utils/schema_info.h>

#include <numeric>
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

// Sets of values that may share memory.
class Aliases {
public:
  explicit Aliases(size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  size_t root(size_t value) {
    while (parents_[value] != value)
      value = parents_[value] = parents_[parents_[value]];
    return value;
  }

  void join(c10::ArrayRef<Operand> sources, const std::vector<Operand> &results) {
    each_value(sources, [&](size_t source) {
      each_value(results, [&](size_t result) { parents_[root(result)] = root(source); });
    });
  }

private:
  std::vector<size_t> parents_;
};

bool is_builtin(const Node &node) {
  return !node.function && !operator_name_of(node.target);
}

// These composite operators may hand an argument back, or a view of it, and their schemas do not
// say.
bool may_return_argument(const Node &node) {
  for (const char *part :
       {"dropout", "type_as", "atleast_", "broadcast_tensors", "meshgrid", "einsum", "unsafe_",
        "sum_to_size", "cartesian_prod", "to_dense", "dequantize", "conj_physical", "aten.data."})
    if (node.target.find(part) != std::string::npos)
      return true;
  return false;
}

bool may_write(const Graph &graph) {
  std::vector<bool> written = find_written_values(graph);
  bool found = false;
  each_value(graph.inputs, [&](size_t value) { found |= written[value]; });
  return found;
}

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

// SchemaInfo also knows the operators that write to an argument without saying so.
std::vector<bool> find_written_values(const Graph &graph) {
  Aliases aliases(graph.values.size());
  std::vector<size_t> written;
  auto note = [&](c10::ArrayRef<Operand> operands) {
    each_value(operands, [&](size_t value) { written.push_back(value); });
  };
  for (const Node &node : graph.nodes) {
    if (is_builtin(node)) {
      aliases.join(node.arguments, node.results);
      if (std::any_of(node.arguments.begin(), node.arguments.end(),
                      [](const Operand &each) { return each.graph && may_write(*each.graph); }))
        note(node.arguments);
    } else if (node.op) {
      torch::utils::SchemaInfo info(node.op->schema());
      for (const Operand &argument : node.arguments)
        if (argument.constant.isBool())
          info.addArgumentValue(argument.name, argument.constant);
      for (size_t i = 0; i < node.arguments.size(); i++) {
        if (node.arguments[i].kind == Operand::kConstant)
          continue;
        if (info.is_mutable({c10::SchemaArgType::input, i}))
          note(node.arguments[i]);
        if (node.op->schema().arguments()[i].alias_info() || may_return_argument(node))
          aliases.join(node.arguments[i], node.results);
      }
    }
  }
  std::vector<bool> is_written(graph.values.size());
  for (size_t value : written)
    is_written[aliases.root(value)] = true;
  for (size_t value = 0; value < is_written.size(); value++)
    is_written[value] = is_written[aliases.root(value)];
  return is_written;
}

} // namespace atb::program
