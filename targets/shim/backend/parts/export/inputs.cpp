// Holds a call's inputs to a program's rules.
#include "../../functions/helpers.h"
#include "program.h"

namespace atb::program {
namespace {

class InputChecker {
public:
  InputChecker(const Program &program, const Stack &values)
      : program_(program), values_(values), bindings_(program.variables.size()),
        sources_(program.variables.size()) {}

  void check(c10::Device device) {
    for (size_t i = 0; i < values_.size(); i++)
      check_kind(i, device);
    each_size([&](Place place, const Expression &rule) {
      if (rule.variable && !bindings_[*rule.variable])
        bind(*rule.variable, size_at(place), place);
    });
    each_size([&](Place place, const Expression &rule) { solve(place, rule); });
    each_size([&](Place place, const Expression &rule) { check_size(place, rule); });
    for (size_t i = 0; i < bindings_.size(); i++)
      if (program_.variables[i].input)
        bindings_[i] = property_of(program_.variables[i]);
    for (const Expression &guard : program_.guards)
      check_guard(guard);
  }

private:
  struct Place {
    size_t input, dimension;
  };

  template <class... Parts>
  [[noreturn]] void refuse(atb_error_kind kind, size_t input, const Parts &...parts) const {
    fail(kind, c10::str("the input '", program_.inputs[input].name, "' ", parts...));
  }

  template <class Visit> void each_size(Visit visit) const {
    for (size_t input = 0; input < values_.size(); input++)
      for (size_t dimension = 0; dimension < program_.inputs[input].sizes.size(); dimension++)
        visit(Place{input, dimension}, *program_.inputs[input].sizes[dimension]);
  }

  int64_t size_at(Place place) const {
    const IValue &value = values_[place.input];
    return value.isTensor() ? value.toTensor().size(static_cast<int64_t>(place.dimension))
                            : value.toInt();
  }

  void check_kind(size_t input, c10::Device device) const {
    const Port &port = program_.inputs[input];
    const IValue &value = values_[input];
    if (port.kind == Port::kFixed) {
      bool are_numbers = value.isScalar() && port.fixed.isScalar();
      if (are_numbers ? !is_same_number(value.toScalar(), port.fixed.toScalar())
                      : value.isTensor() || value != port.fixed)
        refuse(ATB_KIND_VALUE, input, "must be ", port.fixed,
               ", as it was when the model was exported");
    } else if (port.kind == Port::kNumber) {
      if (!value.isScalar() || value.toScalar().type() != port.dtype)
        refuse(ATB_KIND_TYPE, input, "must be a number of type ", type_text(program_, port),
               ", and is a ", value.tagKind());
    } else if (!value.isTensor() || !value.toTensor().defined()) {
      refuse(ATB_KIND_TYPE, input, "must be a tensor, and is ",
             value.isScalar() ? "a number" : "not");
    } else {
      const Tensor &tensor = value.toTensor();
      if (tensor.scalar_type() != port.dtype)
        refuse(ATB_KIND_TYPE, input, "is ", runtime::dtype_name(tensor.scalar_type()),
               ", and the model takes ", type_text(program_, port));
      if (tensor.device() != port.device.value_or(device))
        refuse(ATB_KIND_VALUE, input, "is on ", tensor.device(), ", and the model takes it on ",
               port.device.value_or(device));
      if (tensor.sizes().size() != port.sizes.size())
        refuse(ATB_KIND_VALUE, input, "has the shape ", tensor.sizes(), ", and the model takes ",
               type_text(program_, port));
    }
  }

  void bind(size_t variable, int64_t value, Place place) {
    bindings_[variable] = value;
    sources_[variable] = place;
  }

  // A symbol may appear only in sizes that are derived from it, and those are linear.
  void solve(Place place, const Expression &rule) {
    each_variable(rule, [&](size_t variable) {
      if (bindings_[variable])
        return;
      auto at = [&](int64_t value) {
        bindings_[variable] = value;
        Optional<Number> size = evaluate(rule, bindings_);
        bindings_[variable].reset();
        return size ? size->toDouble() : NAN;
      };
      double solution = 1 + (static_cast<double>(size_at(place)) - at(1)) / (at(2) - at(1));
      if (std::abs(solution) < 0x1p53)
        bind(variable, static_cast<int64_t>(solution), place);
    });
  }

  std::string text_of(const Expression &expression) const {
    return python_text(expression,
                       [&](size_t variable) { return program_.variables[variable].name; });
  }

  // Such as: where s0 is 3, from dimension 1 of 'x'.
  std::string where(const Expression &expression) const {
    runtime::Strings parts;
    each_variable(expression, [&](size_t variable) {
      if (!bindings_[variable])
        return;
      std::string part =
          program_.variables[variable].name + " is " + number_text(*bindings_[variable]);
      if (const auto &source = sources_[variable])
        part += c10::str(", from ",
                         values_[source->input].isTensor()
                             ? c10::str("dimension ", source->dimension, " of ")
                             : "",
                         "the input '", program_.inputs[source->input].name, "'");
      if (!std::count(parts.begin(), parts.end(), part))
        parts.push_back(part);
    });
    return parts.empty() ? "" : ", where " + c10::Join(", and ", parts);
  }

  void check_size(Place place, const Expression &rule) const {
    Optional<Number> wanted = evaluate(rule, bindings_);
    if (!wanted || is_same_number(*wanted, size_at(place)))
      return;
    const IValue &value = values_[place.input];
    const Port &port = program_.inputs[place.input];
    if (!value.isTensor())
      refuse(ATB_KIND_VALUE, place.input, "is ", value, ", and must be ", text_of(rule),
             where(rule));
    refuse(ATB_KIND_VALUE, place.input, "has the shape ", value.toTensor().sizes(),
           ", and the model takes ", type_text(program_, port), ": dimension ", place.dimension,
           " must be ", text_of(rule), where(rule));
  }

  Optional<Number> property_of(const Variable &variable) const {
    const IValue &value = values_[*variable.input];
    if (!value.isTensor())
      return value.isScalar() ? value.toScalar() : Optional<Number>();
    const Tensor &tensor = value.toTensor();
    auto dimension = static_cast<int64_t>(variable.dimension);
    return Number(variable.property == "size"     ? tensor.size(dimension)
                  : variable.property == "stride" ? tensor.stride(dimension)
                                                  : tensor.storage_offset());
  }

  void check_guard(const Expression &guard) const {
    if (Optional<Number> holds = evaluate(guard, bindings_); !holds || !is_true(*holds))
      fail(ATB_KIND_VALUE,
           "the model was exported only for inputs with " + text_of(guard) + where(guard));
  }

  const Program &program_;
  const Stack &values_;
  Bindings bindings_;
  std::vector<Optional<Place>> sources_;
};

} // namespace

void check_inputs(const Program &program, const Stack &values, c10::Device device) {
  InputChecker(program, values).check(device);
}

Stack graph_inputs(const Program &program, const std::vector<Member> &members,
                   const Stack &values) {
  Stack all(program.graph.inputs.size());
  for (size_t i = 0; i < values.size(); i++)
    all[program.inputs[i].place] = values[i];
  for (const auto &[place, member] : program.member_places)
    all[place] = members[member].value;
  return all;
}

} // namespace atb::program
