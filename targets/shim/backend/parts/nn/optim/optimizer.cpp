// Makes optimisers, and manages their groups.
#include "optimizer.h"

namespace atb::optim {
namespace {

// What schedulers keep in a group. A run that resumes with last_epoch must supply them.
bool is_schedulers_option(Name name) {
  return name == "initial_lr" || name == "max_lr" || name == "min_lr" || name == "max_momentum" ||
         name == "base_momentum";
}

// Python takes any name, so that a misspelt one is silently ignored.
void change_option(const Algorithm &algorithm, Record &options, Name name, const IValue &value) {
  std::string known;
  for (const Option &option : algorithm.options) {
    if (option.name == name) {
      options.set(name, check_option(option.rule, name, value));
      return;
    }
    known += join(known.empty() ? "" : ", ", option.name);
  }
  if (!is_schedulers_option(name))
    refuse(algorithm.name, join("has no option ", name, ". Its options are ") + known);
  options.set(name, check_option(Rule::Number, name, value));
}

void check_params(const OptimizerImpl &self, at::TensorList params) {
  const Algorithm &algorithm = *self.algorithm;
  std::unordered_set<const void *> seen;
  for (size_t i = 0; i < params.size(); i++) {
    const Tensor &param = params[i];
    std::string name = item_name("params", i);
    if (!param.is_leaf() && !param.retains_grad())
      refuse(name, "is the result of an operator, so it gets no gradient. Detach it first");
    if (self.known_params.count(param.unsafeGetTensorImpl()) ||
        !seen.insert(param.unsafeGetTensorImpl()).second)
      refuse(name, "is in the optimiser already");
    if (algorithm.traits & kOnlyReal && param.is_complex())
      refuse(name, join("is complex, which ", algorithm.name, " does not support"));
    if (algorithm.traits & kOnlySparse && param.is_sparse())
      refuse(name, "must be dense. Only its gradient is sparse");
    require(!(algorithm.traits & kOnlyMatrices) || param.dim() == 2, name, "a matrix", param);
  }
}

void add_group(OptimizerImpl &self, at::TensorList params, Record options) {
  check_together(*self.algorithm, options);
  check_params(self, params);
  self.groups.push_back({std::move(options), params.vec(), std::vector<Record>(params.size())});
  for (const Tensor &param : params)
    self.known_params.insert(param.unsafeGetTensorImpl());
}

// Python's Adagrad has its state before the first step.
void start_adagrad(Group &group) {
  Untracked untracked;
  double initial = group.options.number("initial_accumulator_value");
  for (size_t i = 0; i < group.params.size(); i++) {
    scalar_state(group.states[i], "step", 0);
    buffer_state(group.states[i], "sum", group.params[i], initial);
  }
}

Group &group_at(OptimizerImpl &self, int64_t index) {
  if (index < 0 || static_cast<size_t>(index) >= self.groups.size())
    refuse(join("there is no group ", std::to_string(index), ":"),
           join("the optimiser has ", std::to_string(self.groups.size())), ATB_KIND_INDEX);
  return self.groups[index];
}

} // namespace

Optimizer construct(Call &call) {
  Name name = call.function().name;
  auto self = std::make_shared<OptimizerImpl>();
  self->algorithm = &find_algorithm(name.substr(name.find('.') + 1));
  for (const Option &option : self->algorithm->options) {
    IValue value = true;
    if (option.rule != Rule::AlwaysOn)
      value = as<IValue>(call.named(option.name));
    if (value.isNone() && Name(option.name) == "max_eval")
      value = self->defaults.at("max_iter").toInt() * 5 / 4;
    self->defaults.set(option.name, check_option(option.rule, option.name, value));
  }
  at::TensorList params = as<at::TensorList>(call.named("params"));
  if (params.empty())
    refuse("params", "is empty, so there is nothing to optimise");
  add_group(*self, params, self->defaults);
  if (self->algorithm->update == update_adagrad)
    start_adagrad(self->groups[0]);
  return self;
}

void optimizer_add_param_group(const Optimizer &self, at::TensorList params,
                               const Optional<Dict<std::string, IValue>> &options) {
  if (!self->algorithm->update)
    refuse(self->algorithm->name, "has only one group");
  Record merged = self->defaults;
  if (options)
    for (const auto &[name, value] : *options)
      change_option(*self->algorithm, merged, name, value);
  Lock lock(self->mutex);
  add_group(*self, params, std::move(merged));
}

int64_t optimizer_group_count(const Optimizer &self) {
  Lock lock(self->mutex);
  return static_cast<int64_t>(self->groups.size());
}

std::vector<Tensor> optimizer_group_params(const Optimizer &self, int64_t group) {
  Lock lock(self->mutex);
  return group_at(*self, group).params;
}

double optimizer_lr(const Optimizer &self, int64_t group) {
  return to_number(optimizer_option(self, "lr", group), "lr");
}

void optimizer_set_lr(const Optimizer &self, double lr, Optional<int64_t> group) {
  optimizer_set_option(self, "lr", lr, group);
}

IValue optimizer_option(const Optimizer &self, const std::string &name, int64_t group) {
  Lock lock(self->mutex);
  const IValue *value = group_at(*self, group).options.find(name);
  if (!value)
    refuse(join("group ", std::to_string(group)), join("has no option ", name));
  return *value;
}

void optimizer_set_option(const Optimizer &self, const std::string &name, const IValue &value,
                          Optional<int64_t> group) {
  Lock lock(self->mutex);
  int64_t first = group.value_or(0);
  std::vector<Record> changed(group ? 1 : self->groups.size());
  for (size_t i = 0; i < changed.size(); i++) {
    changed[i] = group_at(*self, first + static_cast<int64_t>(i)).options;
    change_option(*self->algorithm, changed[i], name, value);
    check_together(*self->algorithm, changed[i]);
  }
  for (size_t i = 0; i < changed.size(); i++) {
    Group &each = self->groups[first + i];
    each.options = std::move(changed[i]);
    if (each.loaded_options)
      each.loaded_options->set(name, each.options.at(name));
  }
}

} // namespace atb::optim
