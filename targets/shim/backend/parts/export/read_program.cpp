// Reads a program's signature: what each of its graph's inputs and outputs is, and their rules.
#include "../../functions/source.h"
#include "aliasing.h"
#include "link.h"
#include "reading.h"

#include <map>

namespace atb::program {
namespace {

// A guard may spell the way to an input with other separators than its name has.
std::string loosely(std::string name) {
  for (char &letter : name)
    letter = std::isalnum(static_cast<unsigned char>(letter)) ? letter : '_';
  return name;
}

class ProgramReader {
public:
  ProgramReader(const Json &document, std::vector<Member> &members)
      : document_(document), module_(field(document, "graph_module")),
        json_(field(module_, "graph")), home_(home_device(document)), members_(members) {}

  Program read(const runtime::Strings &allowed) {
    program_.graph = read_graph(json_, home_, members_);
    read_inputs(specs("input_specs", program_.graph.inputs.size()));
    read_outputs(specs("output_specs", program_.graph.outputs.size()));
    read_ranges();
    for (const Json &code : items_of(field_or_null(document_, "guards_code")))
      program_.guards.push_back(parse(text_of(code), "guard"));
    link_graph(program_.graph, allowed);
    note_writes();
    return std::move(program_);
  }

private:
  const Json::array_t &specs(const char *key, size_t count) const {
    const auto &all = items_of(field(field(module_, "signature"), key));
    if (all.size() != count)
      refuse_content("it has ", all.size(), " ", key, " for a graph with ", count);
    return all;
  }

  size_t variable_for(const Variable &variable) {
    auto [place, is_new] = variables_.emplace(variable.name, program_.variables.size());
    if (is_new)
      program_.variables.push_back(variable);
    return place->second;
  }

  size_t resolve(const Reference &reference) {
    if (!reference.symbol.empty())
      return variable_for({clipped(reference.symbol)});
    std::string path = loosely(c10::Join(".", reference.path));
    auto found = input_places_.find(path);
    if (found == input_places_.end() && path.rfind("kwargs_", 0) == 0)
      found = input_places_.find(path.substr(strlen("kwargs_")));
    if (found == input_places_.end())
      refuse_content("it names no input");
    const Port &input = program_.inputs[found->second];
    const std::string &property = reference.property;
    bool has_dimension = property == "size" || property == "stride";
    if (input.kind != Port::kTensor ? !property.empty()
        : has_dimension             ? reference.dimension >= input.sizes.size()
                                    : property != "storage_offset")
      refuse_content("it asks for something that '", input.name, "' does not have");
    std::string name =
        property.empty() ? input.name
                         : c10::str(input.name, ".", property, "(",
                                    has_dimension ? std::to_string(reference.dimension) : "", ")");
    return variable_for({name, found->second, property, reference.dimension});
  }

  Expression parse(const std::string &text, const char *what) try {
    return parse_expression(text, [&](const Reference &reference) { return resolve(reference); });
  } catch (const std::invalid_argument &problem) {
    refuse_content("the ", what, " '", clipped(text), "' cannot be read: ", problem.what());
  }

  // The shape of an output is only a description, so there any form will do.
  Optional<Expression> size_in(const Json &json, bool is_needed) try {
    auto [kind, value] = variant_of(json);
    return kind == "as_expr" ? parse(text_of(field(value, "expr_str")), "size")
                             : constant_of(integer_of(value));
  } catch (const std::invalid_argument &) {
    if (is_needed)
      throw;
    return {};
  }

  Port read_port(const Operand &operand, const Json &json, size_t place, bool is_input) {
    Port port{"", "", place};
    if (operand.kind == Operand::kConstant) {
      port.kind = Port::kFixed;
      port.fixed = operand.constant;
      port.dtype = port.fixed.isScalar() ? port.fixed.toScalar().type() : port.dtype;
      return port;
    }
    auto [kind, value] = variant_of(json);
    if (kind == "as_tensor") {
      const Json &meta = field(field(json_, "tensor_values"), text_of(field(value, "name")));
      port.dtype = dtype_of(field(meta, "dtype"));
      if (c10::Device device = device_of(field(meta, "device")); device != home_)
        port.device = device;
      for (const Json &size : items_of(field(meta, "sizes")))
        port.sizes.push_back(size_in(size, is_input));
    } else if (kind == "as_sym_int" || kind == "as_sym_bool" || kind == "as_sym_float") {
      port.kind = Port::kNumber;
      port.dtype = kind == "as_sym_int"    ? at::kLong
                   : kind == "as_sym_bool" ? at::kBool
                                           : at::kDouble;
      if (is_input && kind == "as_sym_int")
        port.sizes = {
            size_in(field(field(json_, "sym_int_values"), text_of(field(value, "as_name"))), true)};
    } else {
      refuse_content("one of its ", is_input ? "inputs" : "outputs",
                     " is neither a tensor nor a number");
    }
    port.placeholder = program_.graph.values[operand.value].name;
    return port;
  }

  void read_inputs(const Json::array_t &all) {
    std::map<std::string, Member> unplaced;
    for (Member &member : members_)
      unplaced.emplace(member.name, member);
    std::vector<Member> placed;
    for (size_t place = 0; place < all.size(); place++) {
      auto [kind, spec] = variant_of(all[place]);
      if (kind == "user_input" || kind == "constant_input") {
        Port &port = program_.inputs.emplace_back(
            read_port(program_.graph.inputs[place], field(json_, "inputs")[place], place, true));
        port.placeholder =
            kind == "user_input" ? port.placeholder : clipped(text_of(field(spec, "name")));
        targets_["user_input " + port.placeholder] = place;
      } else if (kind != "token") {
        const std::string &name = text_of(field(spec, kind + "_name"));
        auto found = unplaced.extract(name);
        if (!found)
          refuse_content("it has no data for '", clipped(name), "'");
        check_member(found.mapped(), program_.graph.inputs[place]);
        program_.member_places.emplace_back(place, placed.size());
        placed.push_back(found.mapped());
        targets_[c10::str(kind, " ", name)] = place;
      }
    }
    for (Member &member : members_)
      if (unplaced.count(member.name))
        placed.push_back(member);
    members_ = std::move(placed);
    name_ports(program_.inputs, input_names(module_), "input_");
    for (size_t i = 0; i < program_.inputs.size(); i++)
      input_places_.emplace(loosely(program_.inputs[i].name), i);
    for (size_t i = 0; i < program_.inputs.size(); i++)
      input_places_.insert({{program_.inputs[i].placeholder, i}, {c10::str("flat_args_", i), i}});
  }

  void check_member(const Member &member, const Operand &input) const {
    const Optional<Example> &example = input.kind == Operand::kValue
                                           ? program_.graph.values[input.value].example
                                           : Optional<Example>();
    if (example &&
        (!member.value.isTensor() || member.value.toTensor().scalar_type() != example->dtype ||
         (example->is_static && member.value.toTensor().sizes() != example->sizes)))
      refuse_content("the data of '", clipped(member.name),
                     "' has another dtype or shape than its graph expects");
  }

  void read_outputs(const Json::array_t &all) {
    constexpr std::string_view kMutation = "_mutation";
    for (size_t place = 0; place < all.size(); place++) {
      auto [kind, spec] = variant_of(all[place]);
      if (size_t end = kind.find(kMutation); end != std::string::npos) {
        const std::string &name = text_of(field(spec, kind.substr(0, end) + "_name"));
        auto target = targets_.find(kind.substr(0, end) + " " + name);
        if (target == targets_.end())
          refuse_content("it writes to '", clipped(name), "', which it does not have");
        program_.write_backs.emplace_back(place, target->second);
      } else if (kind != "token") {
        Port &port = program_.outputs.emplace_back(
            read_port(program_.graph.outputs[place], field(json_, "outputs")[place], place, false));
        if (kind.rfind("gradient_to_", 0) == 0)
          port.placeholder =
              clipped(text_of(field(spec, kind.substr(strlen("gradient_to_")) + "_name"))) +
              ".grad";
      }
    }
    name_ports(program_.outputs, output_names(module_), "output_");
    auto is_none = [](const Port &port) {
      return port.kind == Port::kFixed && !port.fixed.isScalar();
    };
    program_.outputs.erase(
        std::remove_if(program_.outputs.begin(), program_.outputs.end(), is_none),
        program_.outputs.end());
  }

  // A program with its backward has more outputs than Python's tree has leaves.
  static void name_ports(std::vector<Port> &ports, const runtime::Strings &names,
                         const char *stem) {
    for (size_t i = 0; i < ports.size(); i++)
      ports[i].name = names.size() == ports.size()   ? names[i]
                      : ports[i].placeholder.empty() ? c10::str(stem, i)
                                                     : ports[i].placeholder;
  }

  // Export reasons as if no size were 0 or 1, and PyTorch then runs the model on those too. The
  // range of a size that depends on data is checked by nodes of the graph.
  void read_ranges() {
    std::vector<bool> is_input(program_.variables.size());
    for (const Port &input : program_.inputs)
      for (const auto &size : input.sizes)
        each_variable(*size, [&](size_t variable) { is_input[variable] = true; });
    for (const auto &entry : field_or_null(document_, "range_constraints").items()) {
      Expression bounded = parse(entry.key(), "range");
      bool applies = true;
      each_variable(bounded, [&](size_t variable) {
        applies &= variable < is_input.size() && is_input[variable];
      });
      const Json &least = field_or_null(entry.value(), "min_val"),
                 &most = field_or_null(entry.value(), "max_val");
      if (applies && !least.is_null() && integer_of(least) > 2)
        program_.guards.push_back(call_of(">=", {bounded, constant_of(integer_of(least))}));
      if (applies && !most.is_null())
        program_.guards.push_back(call_of("<=", {bounded, constant_of(integer_of(most))}));
    }
  }

  void note_writes() {
    Aliasing aliasing = find_aliasing(program_.graph);
    std::vector<bool> is_replaced(program_.graph.inputs.size());
    for (const auto &[output, input] : program_.write_backs)
      is_replaced[input] = true;
    for (const auto &[place, member] : program_.member_places) {
      const Operand &input = program_.graph.inputs[place];
      program_.changes_members |=
          is_replaced[place] || members_[member].value.isObject() ||
          (input.kind == Operand::kValue && aliasing.is_written(input.value));
    }
  }

  const Json &document_, &module_, &json_;
  c10::Device home_;
  std::vector<Member> &members_;
  Program program_;
  std::map<std::string, size_t> variables_, input_places_;
  std::map<std::string, size_t> targets_; // the graph's inputs, by kind and name
};

} // namespace

c10::Device home_device(const Json &document) {
  const Json &graph = field(field(document, "graph_module"), "graph");
  for (const Json &input : items_of(field(graph, "inputs")))
    if (auto [kind, value] = variant_of(input); kind == "as_tensor") {
      const Json &meta = field(field(graph, "tensor_values"), text_of(field(value, "name")));
      if (c10::Device device = device_of(field(meta, "device")); !device.is_cpu())
        return device;
    }
  return c10::kCPU;
}

Program read_program(const Json &document, std::vector<Member> &members,
                     const runtime::Strings &allowed) {
  return ProgramReader(document, members).read(allowed);
}

} // namespace atb::program
