// Writes a node for each call, and for each step of the formulas of its numbers.
#include "../operators.h"
#include "writing.h"

namespace atb::program {
namespace {

using c10::TypeKind;

c10::TypePtr innermost_type(c10::TypePtr type) {
  while (type->kind() == TypeKind::OptionalType || type->kind() == TypeKind::ListType)
    type = type->containedType(0);
  return type;
}

class NodeWriter {
public:
  NodeWriter(const Tape &tape, const Fits &fits, runtime::Strings names, Listing &listing)
      : tape_(tape), fits_(fits), names_(std::move(names)), listing_(listing),
        size_names_(fits.sizes.size()), is_size_used_(fits.sizes.size()) {
    for (const auto &[operand, formula] : fits.numbers)
      each_variable(formula, [&](size_t size) { is_size_used_[size] = true; });
    for (const VaryingSize &size : fits.sizes)
      example_sizes_.emplace_back(Number(size.by_run[0]));
  }

  void write(const std::vector<size_t> &fresh) {
    read_sizes(0, tape_.inputs.size());
    for (size_t value : fresh)
      names_[value] = copy(value, "clone");
    for (const TapeCall &call : tape_.calls)
      try {
        write_call(call);
      } catch (const std::invalid_argument &problem) {
        refuse_export(describe_call(tape_, call), ": ", problem.what());
      }
    modes_ = 0;
    // Each output has a value of its own, whose shape is then described by formulas.
    for (size_t value : tape_.outputs) {
      const std::string &name = names_[value];
      bool is_taken = std::count(listing_.inputs.begin(), listing_.inputs.end(), name) ||
                      std::count(listing_.outputs.begin(), listing_.outputs.end(), name);
      listing_.outputs.push_back(is_taken ? copy(value, "alias") : name);
    }
  }

private:
  std::string new_name(std::string_view stem) {
    stem.remove_prefix(stem.find_last_of(":.") + 1);
    stem.remove_prefix(std::min(stem.find_first_not_of('_'), stem.size()));
    return c10::str(std::string(stem.substr(0, stem.find_last_not_of('_') + 1)), "_", count_++);
  }

  Json read(const std::string &name) {
    reads_.push_back(name);
    return listing_.argument(name);
  }

  Json define(const std::string &name, Described described) {
    listing_.values[name] = std::move(described);
    defines_.push_back(name);
    return listing_.argument(name);
  }

  Line &add_line(Json node) {
    listing_.lines.push_back(
        {std::move(node), std::exchange(reads_, {}), std::exchange(defines_, {}), modes_});
    return listing_.lines.back();
  }

  std::string add_simple(const std::string &target, const std::string &stem, Json inputs,
                         Described result) {
    std::string name = new_name(stem);
    add_line(
        node_of(target, name, std::move(inputs), Json::array({define(name, std::move(result))})));
    return name;
  }

  std::string copy(size_t value, const std::string &op) {
    return add_simple("torch.ops.aten." + op + ".default", op,
                      Json::array({node_input("self", read(names_[value]))}),
                      {"tensor_values", meta_of(tape_.values[value])});
  }

  // Right after the tensors are made, so that none is kept for its size alone.
  void read_sizes(size_t first_value, size_t end) {
    for (size_t i = 0; i < fits_.sizes.size(); i++)
      if (const VaryingSize &size = fits_.sizes[i];
          is_size_used_[i] && size.value >= first_value && size.value < end)
        size_names_[i] =
            add_simple("torch.ops.aten.sym_size.int", "size",
                       Json::array({node_input("self", read(names_[size.value])),
                                    node_input("dim", variant("as_int", size.dimension))}),
                       {"sym_int_values", variant("as_int", size.by_run[0])});
  }

  static Json number_json(const Number &number) {
    return number.isFloatingPoint() ? variant("as_float", json_of(number.toDouble()))
                                    : variant("as_int", number.toLong());
  }

  std::string name_of(const Expression &formula) {
    if (formula.variable)
      return size_names_[*formula.variable];
    std::string key(formula.function->target());
    for (const Expression &operand : formula.operands)
      key +=
          " " + (operand.is_constant() ? number_json(operand.constant).dump() : name_of(operand));
    if (auto known = formulas_.find(key); known != formulas_.end())
      return known->second;
    Json inputs = Json::array();
    for (const Expression &operand : formula.operands)
      inputs.push_back(node_input(inputs.empty() ? "a" : "b", operand.is_constant()
                                                                  ? number_json(operand.constant)
                                                                  : read(name_of(operand))));
    Number example = evaluate(formula, example_sizes_).value();
    std::string target(formula.function->target());
    return formulas_[key] =
               add_simple(target, target, inputs,
                          {example.isFloatingPoint() ? "sym_float_values" : "sym_int_values",
                           number_json(example)});
  }

  static Json constant_json(const IValue &value, const c10::Argument &parameter) {
    TypeKind kind = innermost_type(parameter.real_type())->kind();
    if (value.isNone())
      return variant("as_none", true);
    if (kind == TypeKind::ScalarTypeType)
      return variant("as_scalar_type", json_of(value.toScalarType()));
    if (kind == TypeKind::LayoutType)
      return variant("as_layout", json_of(value.toLayout()));
    if (kind == TypeKind::MemoryFormatType)
      return variant("as_memory_format", json_of(value.toMemoryFormat()));
    if (value.isBool())
      return variant("as_bool", value.toBool());
    if (value.isInt() || value.isDouble())
      return number_json(value.toScalar());
    if (value.isComplexDouble())
      return variant("as_complex", {{"real", json_of(value.toComplexDouble().real())},
                                    {"imag", json_of(value.toComplexDouble().imag())}});
    if (value.isString() && is_utf8(value.toStringRef()))
      return variant("as_string", value.toStringRef());
    if (value.isDevice())
      return variant("as_device", json_of(value.toDevice()));
    refuse_content("a file cannot hold its argument '", parameter.name(), "', which is a ",
                   value.tagKind());
  }

  // The kind of a list is named after that of its items.
  static Json list_json(const std::vector<Json> &items, const c10::Argument &parameter) {
    auto has = [&](const char *kind) {
      return std::any_of(items.begin(), items.end(),
                         [&](const Json &item) { return item.contains(kind); });
    };
    TypeKind type = innermost_type(parameter.type())->kind();
    std::string kind = type == TypeKind::TensorType
                           ? (has("as_none") ? "optional_tensor" : "tensor")
                       : has("as_sym_float")                            ? "sym_float"
                       : has("as_sym_int")                              ? "sym_int"
                       : type == TypeKind::FloatType || has("as_float") ? "float"
                       : type == TypeKind::BoolType || has("as_bool")   ? "bool"
                       : type == TypeKind::StringType                   ? "string"
                                                                        : "int";
    Json list = Json::array();
    for (const Json &item : items) {
      auto [own, value] = variant_of(item);
      bool is_tagged = kind == "optional_tensor" ||
                       (kind.rfind("sym_", 0) == 0 && own == "as_" + kind.substr(strlen("sym_")));
      if (!is_tagged && own != "as_" + kind)
        refuse_content("a file cannot hold the items of its argument '", parameter.name(), "'");
      list.push_back(is_tagged ? item : value);
    }
    return variant(("as_" + kind + "s").c_str(), list);
  }

  Json argument_json(const Operand &operand, const c10::Argument &parameter) {
    if (operand.kind == Operand::kValue)
      return read(names_[operand.value]);
    if (auto formula = fits_.numbers.find(&operand); formula != fits_.numbers.end())
      return read(name_of(formula->second));
    if (operand.kind == Operand::kConstant)
      return constant_json(operand.constant, parameter);
    std::vector<Json> items;
    for (const Operand &item : operand.items)
      items.push_back(argument_json(item, parameter));
    return list_json(items, parameter);
  }

  Json result_json(const Operand &operand, const c10::Argument &result, const std::string &name) {
    if (operand.kind == Operand::kValue)
      return define(names_[operand.value] = name,
                    {"tensor_values", meta_of(tape_.values[operand.value])});
    if (operand.constant.isInt() || operand.constant.isDouble())
      return define(name, {operand.constant.isInt() ? "sym_int_values" : "sym_float_values",
                           number_json(operand.constant.toScalar())});
    if (operand.kind == Operand::kConstant)
      return variant("as_none", true);
    std::vector<Json> items;
    for (const Operand &item : operand.items)
      items.push_back(result_json(item, result, new_name("item")));
    return list_json(items, result);
  }

  void write_call(const TapeCall &call) {
    modes_ = call.modes;
    for (const Operand *number : numbers_in(call.arguments))
      if (auto formula = fits_.numbers.find(number); formula != fits_.numbers.end())
        name_of(formula->second);
    const c10::FunctionSchema &schema = call.op.schema();
    Json inputs = Json::array(), outputs = Json::array();
    for (size_t i = 0; i < call.arguments.size(); i++) {
      const c10::Argument &parameter = schema.arguments()[i];
      if (!(parameter.kwarg_only() && call.arguments[i].is_none() && parameter.default_value() &&
            parameter.default_value()->isNone()))
        inputs.push_back(node_input(parameter.name(), argument_json(call.arguments[i], parameter),
                                    parameter.kwarg_only()));
    }
    std::string name = new_name(schema.name());
    for (size_t i = 0; i < call.results.size(); i++)
      outputs.push_back(result_json(call.results[i], schema.returns()[i],
                                    call.results.size() == 1 ? name : new_name("item")));
    Json &metadata = add_line(node_of(target_of(call.op), name, inputs, outputs)).node["metadata"];
    if (!call.layer_class.empty())
      metadata["nn_module_stack"] = c10::str("L__self__,,Module;layer_", python_name(call.layer),
                                             ",", python_name(call.layer), ",", call.layer_class);
    size_t end = call.values_before;
    each_value(call.results, [&](size_t value) { end = value + 1; });
    read_sizes(call.values_before, end);
  }

  const Tape &tape_;
  const Fits &fits_;
  runtime::Strings names_;
  Listing &listing_;
  runtime::Strings size_names_, reads_, defines_;
  std::vector<bool> is_size_used_;
  Bindings example_sizes_;
  std::map<std::string, std::string> formulas_;
  atb_modes modes_ = 0;
  size_t count_ = 0;
};

} // namespace

Json meta_of(const TapeValue &value, bool requires_grad) {
  std::vector<int64_t> strides(value.sizes.size(), 1);
  for (size_t i = strides.size(); i > 1; i--)
    strides[i - 2] = strides[i - 1] * std::max<int64_t>(value.sizes[i - 1], 1);
  return tensor_meta(value.dtype, value.device, fixed_sizes(value.sizes), fixed_sizes(strides), 0,
                     requires_grad);
}

Json node_of(const std::string &target, const std::string &name, Json inputs, Json outputs) {
  return {{"target", target},
          {"name", name},
          {"inputs", std::move(inputs)},
          {"outputs", std::move(outputs)},
          {"metadata", Json::object()}};
}

Json node_input(const std::string &name, Json argument, bool is_keyword) {
  return {{"name", name}, {"arg", std::move(argument)}, {"kind", is_keyword ? 2 : 1}};
}

void write_nodes(const Tape &tape, const Fits &fits, const std::vector<size_t> &fresh,
                 runtime::Strings names, Listing &listing) {
  NodeWriter(tape, fits, std::move(names), listing).write(fresh);
}

} // namespace atb::program
