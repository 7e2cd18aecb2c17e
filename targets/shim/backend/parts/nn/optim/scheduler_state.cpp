// A scheduler's state is its fields. What is loaded must have the form of what it replaces.
#include "scheduler.h"

namespace atb::lr_scheduler {
namespace {

// Python saves a callable object's attributes in these. The host's function stays as it is.
bool stands_for_function(Name field) {
  return field == "lr_lambdas" || field == "_scale_fn_custom";
}

// Older releases of Python do not save these.
bool may_be_absent(Name field) {
  return field == "_is_initial" || field == "_get_lr_called_within_step" || field == "_last_lr" ||
         field == "default_min_lr" || field == "use_beta1" || field == "_anneal_func_type";
}

IValue conform(const IValue &saved, const IValue &like, const std::string &name, size_t groups);

// A list of numbers has one for each milestone, or for each group that the scheduler knew of. That
// may be fewer or more than this one knows of, since groups can be added at any time.
IValue conform_list(const IValue &saved, const IValue &like, const std::string &name,
                    size_t groups) {
  at::ArrayRef<IValue> models = optim::to_items(like, name);
  std::vector<IValue> items = optim::to_items(saved, name).vec();
  bool holds_dicts = !models.empty() && models[0].isGenericDict();
  require(holds_dicts || items.size() == models.size() ||
              (!items.empty() && !models.empty() && items.size() <= groups),
          name, join("a list of ", std::to_string(models.size())), saved);
  for (size_t i = 0; i < items.size(); i++)
    items[i] = conform(items[i], models[0], item_name(name, i), groups);
  return optim::list_of(items);
}

IValue conform(const IValue &saved, const IValue &like, const std::string &name, size_t groups) {
  if (optim::is_sequence(like))
    return conform_list(saved, like, name, groups);
  if (like.isBool())
    return optim::check_option(optim::Rule::Flag, name, saved);
  if (like.isString())
    require(saved.isString(), name, "a string", saved);
  else if (like.isGenericDict())
    require(saved.isGenericDict(), name, "a dict", saved);
  else if (!saved.isInt())
    return optim::to_number(saved, name);
  return saved;
}

} // namespace

IValue save_fields(const Draft &draft) {
  if (draft.children.empty())
    return draft.fields.to_dict();
  std::vector<IValue> children;
  children.reserve(draft.children.size());
  for (const Draft &child : draft.children)
    children.push_back(save_fields(child));
  return Record(draft.fields).set("_schedulers", optim::list_of(children)).to_dict();
}

void load_fields(const Turn &turn, const IValue &state, const std::string &path) {
  const Schedule &schedule = *turn.draft.scheduler->schedule;
  Record saved(state, path.empty() ? "the state" : path), loaded;
  std::string prefix = path.empty() ? "" : path + ".";
  auto field = [&](Name name) -> const IValue & {
    if (!saved.find(name))
      refuse(join(prefix, name), join("is missing. Is this the state of a ", schedule.name, "?"));
    return saved.at(name);
  };
  for (const auto &[name, like] : turn.fields().entries())
    if (const IValue &value = !saved.find(name) && may_be_absent(name) ? like : field(name);
        stands_for_function(name))
      loaded.set(name, like);
    else if (name == "default_min_lr" && value.isNone())
      loaded.set(name, value);
    else
      loaded.set(name, conform(value, like, prefix + name, turn.groups.size()));
  if (loaded.flag("cycle_momentum") != turn.fields().flag("cycle_momentum"))
    refuse(prefix + "cycle_momentum", "differs from what this scheduler was made with");
  if (const IValue *epoch = loaded.find("last_epoch"))
    optim::to_integer(*epoch, prefix + "last_epoch");
  turn.fields() = std::move(loaded);
  if (schedule.check)
    schedule.check(turn);

  std::vector<Draft> &children = turn.draft.children;
  if (children.empty())
    return;
  std::string name = prefix + "_schedulers";
  at::ArrayRef<IValue> states = optim::to_items(field("_schedulers"), name);
  require(states.size() == children.size(), name, "a state for each scheduler",
          field("_schedulers"));
  for (size_t i = 0; i < children.size(); i++)
    load_fields({children[i], turn.groups}, states[i], item_name(name, i));
}

} // namespace atb::lr_scheduler
