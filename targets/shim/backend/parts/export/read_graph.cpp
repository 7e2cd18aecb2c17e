#include "../../functions/source.h"
#include "reading.h"

namespace atb::program {
namespace {

constexpr int kDeepestGraph = 32;

// For each kind of list, the kind of its items.
constexpr std::pair<std::string_view, const char *> kListKinds[] = {
    {"as_ints", "as_int"},
    {"as_floats", "as_float"},
    {"as_bools", "as_bool"},
    {"as_strings", "as_string"},
    {"as_tensors", "as_tensor"},
    {"as_sym_ints", "as_sym_int"},
    {"as_sym_bools", "as_sym_bool"},
    {"as_sym_floats", "as_sym_float"},
    {"as_optional_tensors", "as_optional_tensor"},
    {"as_nested_tensors", "as_tensors"},
    {"as_int_lists", "as_ints"},
    {"as_float_lists", "as_floats"}};

Optional<IValue> plain_value(const std::string &kind, const Json &json) {
  if (kind == "as_none")
    return IValue();
  if (kind == "as_int")
    return IValue(integer_of(json));
  if (kind == "as_float")
    return IValue(real_of(json));
  if (kind == "as_bool")
    return IValue(flag_of(json));
  if (kind == "as_string")
    return IValue(text_of(json));
  if (kind == "as_complex")
    return IValue(c10::complex<double>(real_of(field(json, "real")), real_of(field(json, "imag"))));
  if (kind == "as_scalar_type")
    return IValue(dtype_of(json));
  if (kind == "as_layout")
    return IValue(layout_of(json));
  if (kind == "as_memory_format")
    return IValue(memory_format_of(json));
  return {};
}

Example example_of(const Json &meta) {
  Example example{dtype_of(field(meta, "dtype")), {}, true};
  for (const Json &size : items_of(field(meta, "sizes"))) {
    auto [kind, value] = variant_of(size);
    example.is_static &= kind == "as_int";
    const Json &number =
        kind == "as_int" ? value : field_or_null(field_or_null(value, "hint"), "as_int");
    example.sizes.push_back(number.is_null() ? -1 : integer_of(number));
  }
  return example;
}

// The innermost of the entries KEY,PATH,CLASS, which semicolons separate.
void read_layer(Node &node, const Json &metadata) {
  const Json &stack = field_or_null(metadata, "nn_module_stack");
  std::string entry = stack.is_null() ? "" : text_of(stack);
  entry.erase(0, entry.rfind(';') + 1);
  size_t first = entry.find(','), last = entry.rfind(',');
  if (first == last || entry.find("_empty_nn_module_stack") != std::string::npos)
    return;
  node.layer = clipped(entry.substr(first + 1, last - first - 1));
  node.layer_class = clipped(entry.substr(entry.find_last_of(",.") + 1));
}

class GraphReader {
public:
  GraphReader(const Json &json, c10::Device home, const std::vector<Member> &members, int depth)
      : json_(json), home_(home), members_(members), depth_(depth) {}

  Graph read() {
    for (const Json &input : items_of(field(json_, "inputs")))
      graph_.inputs.push_back(operand(input, true));
    for (const Json &node : items_of(field(json_, "nodes")))
      graph_.nodes.push_back(read_node(node));
    for (const Json &output : items_of(field(json_, "outputs")))
      graph_.outputs.push_back(operand(output, false));
    return std::move(graph_);
  }

private:
  Node read_node(const Json &json) {
    Node node;
    node.target = clipped(text_of(field(json, "target")));
    const Json &name = field_or_null(json, "name");
    node.name = name.is_null() ? "" : clipped(text_of(name));
    try {
      read_layer(node, field_or_null(json, "metadata"));
      for (const Json &input : items_of(field(json, "inputs"))) {
        node.arguments.push_back(operand(field(input, "arg"), false));
        node.arguments.back().name = clipped(text_of(field(input, "name")));
      }
      // Autocast names a device by its type alone.
      if (node.target == "torch.ops.higher_order.wrap_with_autocast" && !node.arguments.empty() &&
          node.arguments[0].constant == c10::DeviceTypeName(home_.type(), true))
        node.arguments[0] = {Operand::kDevice};
      for (const Json &output : items_of(field(json, "outputs")))
        node.results.push_back(operand(output, true));
    } catch (const std::invalid_argument &problem) {
      refuse_content(problem.what(), " (in node ", graph_.nodes.size(), ", which calls ",
                     node.target, ")");
    }
    each_value(node.results, [&](size_t value) {
      node.name = node.name.empty() ? graph_.values[value].name : node.name;
    });
    node.name = node.name.empty() ? node.target : node.name;
    return node;
  }

  Operand define(const std::string &name) {
    if (!values_.emplace(name, graph_.values.size()).second)
      refuse_content("the value '", clipped(name), "' is defined twice");
    const Json &meta = field_or_null(field_or_null(json_, "tensor_values"), name);
    graph_.values.push_back(
        {clipped(name), meta.is_null() ? Optional<Example>() : example_of(meta)});
    return value_at(graph_.values.size() - 1);
  }

  Operand named(const Json &json, bool defines) {
    const std::string &name = text_of(json);
    if (defines)
      return define(name);
    if (auto found = values_.find(name); found != values_.end())
      return value_at(found->second);
    for (const Member &member : members_)
      if (member.name == name && member.value.isObject())
        return {Operand::kConstant, member.value};
    refuse_content("the value '", clipped(name), "' is used before it is defined");
  }

  Operand list(const std::string &kind, const Json &json, bool defines) {
    Operand all{Operand::kList};
    c10::impl::GenericList constants(c10::AnyType::get());
    for (const Json &item : items_of(json))
      if (all.items.push_back(operand(kind, item, defines));
          all.items.back().kind == Operand::kConstant)
        constants.push_back(all.items.back().constant);
    return constants.size() == all.items.size() && !defines ? Operand{Operand::kConstant, constants}
                                                            : all;
  }

  Operand operand(const Json &json, bool defines) {
    auto [kind, value] = variant_of(json);
    return operand(kind, value, defines);
  }

  Operand operand(const std::string &kind, const Json &json, bool defines) {
    if (auto value = plain_value(kind, json))
      return {Operand::kConstant, *value};
    if (kind == "as_tensor" || kind == "as_custom_obj")
      return named(field(json, "name"), defines);
    if (kind == "as_sym_int" || kind == "as_sym_bool" || kind == "as_sym_float" ||
        kind == "as_optional_tensor") {
      auto [inner, value] = variant_of(json);
      return inner == "as_name"     ? named(value, defines)
             : inner == "as_tensor" ? named(field(value, "name"), defines)
                                    : read_constant(json);
    }
    for (const auto &[plural, singular] : kListKinds)
      if (kind == plural)
        return list(singular, json, defines);
    if (kind == "as_device") {
      c10::Device device = device_of(json);
      bool is_home = device.type() == home_.type() && (!device.has_index() || device == home_);
      return is_home ? Operand{Operand::kDevice} : Operand{Operand::kConstant, device};
    }
    if (kind == "as_operator")
      return {Operand::kOperator, clipped(text_of(json))};
    if (kind == "as_string_to_argument") // only hints to compilers have this kind
      return {};
    if (kind != "as_graph")
      refuse_content("there is no kind of argument '", clipped(kind), "'");
    if (depth_ == kDeepestGraph)
      refuse_content("its graphs are nested more than ", kDeepestGraph, " deep");
    Operand subgraph{Operand::kGraph};
    subgraph.graph = std::make_shared<Graph>(
        GraphReader(field(json, "graph"), home_, members_, depth_ + 1).read());
    return subgraph;
  }

  const Json &json_;
  c10::Device home_;
  const std::vector<Member> &members_;
  int depth_;
  Graph graph_;
  std::unordered_map<std::string, size_t> values_;
};

} // namespace

Operand read_constant(const Json &json) {
  auto [kind, value] = variant_of(json);
  Optional<IValue> constant = plain_value(kind, value);
  if (!constant)
    refuse_content("it has '", clipped(kind), "' where a constant belongs");
  return {Operand::kConstant, *constant};
}

Graph read_graph(const Json &json, c10::Device home, const std::vector<Member> &members) {
  return GraphReader(json, home, members, 1).read();
}

} // namespace atb::program
