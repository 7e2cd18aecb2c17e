// An optimiser's state in Python's layout: {state: {number: {name: value}}, param_groups: [{option:
// value, params: [number]}]}, with the parameters numbered through all the groups.
#include "../../../core/copying.h"
#include "optimizer.h"

#include <ATen/ops/empty_like.h>
#include <ATen/ops/full.h>

namespace atb::optim {
namespace {

constexpr const char *kWrongKind = "is missing. Is this the state of another kind of optimiser?";

Record load_options(const Algorithm &algorithm, const Record &saved, const Record &options,
                    const std::string &path) {
  Record loaded;
  for (const Option &option : algorithm.options) {
    std::string name = join(path, ".", option.name);
    const IValue *value = saved.find(option.name);
    if (!value && option.rule < Rule::Flag)
      refuse(name, kWrongKind);
    bool is_kept = !value || option.rule == Rule::AlwaysOn;
    loaded.set(option.name,
               is_kept ? options.at(option.name) : check_saved_option(option.rule, name, *value));
  }
  for (const auto &[name, value] : saved.entries())
    if (name != "params" && !loaded.find(name))
      loaded.set(name, value);
  return loaded;
}

IValue load_item(Form form, const IValue &value, const Tensor &param, const std::string &name) {
  if (form == Form::Count)
    return to_integer(value, name);
  if (form == Form::Scalar) {
    // Python rounds these to the parameter's dtype as it loads, which changes the rest of the run.
    bool is_double = value.isTensor() && value.toTensor().scalar_type() == at::kDouble;
    return at::full({}, to_number(value, name), is_double ? at::kDouble : at::kFloat);
  }
  std::vector<int64_t> shape = param.sizes().vec();
  if (form != Form::Buffer) {
    require(shape.size() > 1, name, "absent", value);
    shape[shape.size() - (form == Form::Rows ? 1 : 2)] = 1;
  }
  at::IntArrayRef sizes = shape;
  require(value.isTensor() && value.toTensor().sizes() == sizes, name,
          c10::str("a tensor of shape ", sizes), value);
  const Tensor &saved = value.toTensor();
  if (saved.is_complex() != param.is_complex())
    refuse(name, "and its parameter must both be complex, or both real");
  if (form != Form::Buffer || saved.is_sparse())
    return saved.to(param.device(), param.scalar_type(), false, true);
  return copy_values(at::empty_like(param), saved);
}

Record load_items(const Algorithm &algorithm, const Record &saved, const Tensor &param,
                  const std::string &path) {
  Record loaded;
  if (saved.entries().empty())
    return loaded;
  for (const Item &item : algorithm.state) {
    std::string name = join(path, ".", item.name);
    const IValue *value = saved.find(item.name);
    if (value && !value->isNone())
      loaded.set(item.name, load_item(item.form, *value, param, name));
    else if (!item.is_optional)
      refuse(name, kWrongKind);
  }
  for (const auto &[name, value] : saved.entries())
    if (!value.isNone() && !loaded.find(name))
      refuse(join(path, ".", name), join("is no part of the state of ", algorithm.name));
  return loaded;
}

// Takes the states of the group's parameters out of `states`.
Group load_group(const Algorithm &algorithm, const Group &current, const IValue &value,
                 c10::impl::GenericDict &states, const std::string &path) {
  Record saved(value, path);
  const IValue *listed = saved.find("params");
  at::ArrayRef<IValue> numbers = to_items(listed ? *listed : IValue(), path + ".params");
  if (numbers.size() != current.params.size())
    refuse(path, join("has ", std::to_string(numbers.size()), " parameters, and the optimiser's ") +
                     std::to_string(current.params.size()));
  Group group{load_options(algorithm, saved, current.options, path), current.params,
              std::vector<Record>(numbers.size())};
  group.loaded_options = group.options;
  for (size_t i = 0; i < numbers.size(); i++) {
    int64_t number = to_integer(numbers[i], path + ".params");
    auto found = states.find(number);
    if (found == states.end())
      continue;
    std::string name = item_name("state", number);
    Record state(found->value(), name);
    states.erase(found);
    group.states[i] = algorithm.update ? load_items(algorithm, state, group.params[i], name)
                                       : load_lbfgs_state(state, group);
  }
  return group;
}

// Adagrad has its sums before the first step, and so perhaps from when the model was on meta.
void finish_adagrads_start(Group &group) {
  Untracked untracked;
  for (size_t i = 0; i < group.params.size(); i++)
    if (const IValue *sum = group.states[i].find("sum"); sum && sum->toTensor().is_meta())
      buffer_state(group.states[i], "sum", group.params[i],
                   group.options.number("initial_accumulator_value"));
}

} // namespace

IValue optimizer_state_dict(const Optimizer &self) {
  Lock lock(self->mutex);
  c10::impl::GenericDict states = new_numbered_dict();
  std::vector<IValue> groups;
  int64_t next = 0;
  for (Group &group : self->groups) {
    finish_adagrads_start(group);
    std::vector<IValue> numbers;
    for (const Record &state : group.states) {
      numbers.emplace_back(next++);
      if (!state.entries().empty())
        states.insert_or_assign(IValue(numbers.back()), state.to_dict());
    }
    groups.push_back(Record(group.options).set("params", list_of(numbers)).to_dict());
  }
  return Record().set("state", states).set("param_groups", list_of(groups)).to_dict();
}

void optimizer_load_state_dict(const Optimizer &self, const IValue &state) {
  Untracked untracked;
  Record saved(state, "the state");
  at::ArrayRef<IValue> groups = to_items(saved.at("param_groups"), "param_groups");
  require(saved.at("state").isGenericDict(), "state", "a dict", saved.at("state"));
  c10::impl::GenericDict states = saved.at("state").toGenericDict().copy();

  Access access(*self, Access::kRead);
  if (groups.size() != self->groups.size())
    refuse("param_groups",
           join("has ", std::to_string(groups.size()), " groups, and the optimiser ") +
               std::to_string(self->groups.size()));
  std::vector<Group> loaded;
  loaded.reserve(groups.size());
  for (size_t i = 0; i < groups.size(); i++)
    loaded.push_back(load_group(*self->algorithm, self->groups[i], groups[i], states,
                                item_name("param_groups", i)));
  for (const auto &left : states)
    require(false, "each key of state", "the number of a parameter in param_groups", left.key());
  self->groups = std::move(loaded);
}

} // namespace atb::optim
