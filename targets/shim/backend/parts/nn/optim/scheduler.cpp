// Makes schedulers and steps them, alone or as the parts of another.
#include "scheduler.h"

#include <algorithm>
#include <cmath>

namespace atb::lr_scheduler {
namespace {

constexpr int kDeepestNesting = 16;

// A schedule writes only floats, and tuples of them.
bool has_changed(const IValue *old, const IValue &value) {
  if (value.isDouble())
    return !old || !old->isDouble() || old->toDouble() != value.toDouble();
  return value.isTuple() && (!old || !old->is(value));
}

enum class Change : uint8_t { kMake, kStep, kLoad };

// Runs `work` on copies of the scheduler's state and of the groups' options, and then commits them.
void change(SchedulerImpl &self, Change kind, c10::function_ref<void(Turn &)> work) {
  optim::OptimizerImpl &optimizer = *self.optimizer;
  std::lock_guard<std::recursive_mutex> one_at_a_time(optimizer.scheduling);
  optim::Lock lock(optimizer.mutex);
  Draft draft(self);
  std::vector<Record> groups;
  groups.reserve(optimizer.groups.size());
  for (const optim::Group &group : optimizer.groups)
    groups.push_back(group.options);
  std::vector<Record> before = groups;
  lock.unlock();

  Turn turn{draft, groups};
  work(turn);

  lock.lock();
  draft.commit();
  for (size_t i = 0; i < groups.size(); i++) {
    optim::Group &group = optimizer.groups[i];
    for (const auto &[name, value] : groups[i].entries())
      if (has_changed(before[i].find(name), value)) // what another thread set meanwhile stays
        group.options.set(name, value);
    if (kind == Change::kStep)
      group.loaded_options.reset();
    if (kind == Change::kLoad && group.loaded_options)
      group.options = *group.loaded_options;
  }
}

IValue of_all_groups(const Turn &turn, Name option) {
  Numbers values;
  for (const Record &group : turn.groups)
    values.push_back(group.number(option));
  return optim::list_of_numbers(values);
}

void note_rates(Turn &turn) {
  turn.fields().set("_last_lr", of_all_groups(turn, "lr"));
}

void set_rates(Turn &turn, bool is_restart = false) {
  const Schedule &schedule = *turn.draft.scheduler->schedule;
  for (size_t i = 0; i < turn.groups.size(); i++) {
    double rate = is_restart && schedule.first_rate
                      ? schedule.first_rate(turn.fields(), turn.of_group("base_lrs", i))
                      : schedule.rate(turn, i);
    require(std::isfinite(rate), join("the rate that ", schedule.name, " gives"), "finite", rate);
    turn.groups[i].set("lr", rate);
  }
  note_rates(turn);
}

void add_to(Record &fields, Name name, int64_t amount) {
  fields.set(name, optim::to_integer(fields.at(name), name) + amount);
}

void advance(Turn &turn);

void begin(Turn turn) {
  if (turn.fields().find("_step_count"))
    turn.fields().set("_step_count", 0);
  turn.is_initial = true;
  advance(turn);
}

// The child whose time it is: the number of milestones that have been reached.
size_t child_at(const Turn &turn, double epoch) {
  Numbers milestones = turn.fields().numbers("_milestones");
  return std::upper_bound(milestones.begin(), milestones.end(), epoch) - milestones.begin();
}

void advance_sequence(Turn &turn) {
  add_to(turn.fields(), "last_epoch", 1);
  size_t index = child_at(turn, turn.epoch());
  Turn child{turn.draft.children[index], turn.groups};
  if (index > 0 && turn.fields().numbers("_milestones")[index - 1] == turn.epoch()) {
    child.fields().set("last_epoch", 0);
    set_rates(child, true);
  } else {
    advance(child);
  }
}

void advance(Turn &turn) {
  const SchedulerImpl &self = *turn.draft.scheduler;
  if (is_kind(self, "SequentialLR")) {
    advance_sequence(turn);
  } else if (is_kind(self, "ChainedScheduler")) {
    for (Draft &draft : turn.draft.children) {
      Turn child{draft, turn.groups};
      advance(child);
    }
  } else if (is_kind(self, "CosineAnnealingWarmRestarts")) {
    advance_restarts(turn);
  } else {
    add_to(turn.fields(), "_step_count", 1);
    add_to(turn.fields(), "last_epoch", 1);
  }
  self.schedule->rate ? set_rates(turn) : note_rates(turn);
}

// Takes back the step that each scheduler took as it was made.
void step_back(Draft &draft) {
  for (Draft &child : draft.children)
    step_back(child);
  if (draft.children.empty())
    add_to(draft.fields, "last_epoch", -1);
}

void start_sequence(Turn &turn) {
  for (Record &group : turn.groups)
    group.set("lr", group.number("initial_lr"));
  step_back(turn.draft);
  begin({turn.draft.children[child_at(turn, 0)], turn.groups});
}

void start_by_epochs(Turn &turn, int64_t last_epoch) {
  for (size_t i = 0; i < turn.groups.size(); i++) {
    Record &group = turn.groups[i];
    if (group.find("initial_lr"))
      continue;
    if (last_epoch != -1)
      refuse(join("group ", std::to_string(i)),
             "has no initial_lr, which a last_epoch needs. Load the optimiser's state first");
    group.set("initial_lr", group.number("lr"));
  }
  // CyclicLR has its own, which Python sets only after the first step.
  Record own = turn.fields();
  turn.fields().set("base_lrs", of_all_groups(turn, "initial_lr")).set("last_epoch", last_epoch);
  turn.fields().set("_step_count", 0).set("_is_initial", false);
  turn.fields().set("_get_lr_called_within_step", false);
  begin(turn);
  if (const IValue *base = own.find("base_lrs"))
    turn.fields().set("base_lrs", *base);
}

void collect(const SchedulerImpl &scheduler, std::unordered_set<const SchedulerImpl *> &found) {
  if (!found.insert(&scheduler).second)
    refuse("schedulers", "holds one scheduler twice");
  for (const Scheduler &child : scheduler.children)
    collect(*child, found);
}

void adopt_children(SchedulerImpl &self, Call &call) {
  self.children = as<std::vector<Scheduler>>(call.named("schedulers"));
  if (self.children.empty())
    refuse("schedulers", "is empty");
  if (!self.optimizer)
    self.optimizer = self.children[0]->optimizer;
  for (size_t i = 0; i < self.children.size(); i++) {
    const SchedulerImpl &child = *self.children[i];
    std::string name = item_name("schedulers", i);
    if (child.optimizer != self.optimizer)
      refuse(name, "belongs to another optimiser");
    if (is_kind(child, "ReduceLROnPlateau"))
      refuse(name, "is a ReduceLROnPlateau, whose step needs a metric");
    if (i > 0 && is_kind(self, "SequentialLR") && !child.children.empty())
      refuse(name, "is made of other schedulers, as only the first of a sequence may be");
    self.depth = std::max(self.depth, child.depth + 1);
  }
  if (self.depth > kDeepestNesting)
    refuse("schedulers", "is nested too deeply");
  std::unordered_set<const SchedulerImpl *> found;
  collect(self, found);
}

void require_kind(const SchedulerImpl &self, Name method, Name kind) {
  if (!is_kind(self, kind))
    refuse(method, join("is for ", kind, ", and this is a ") + self.schedule->name);
}

} // namespace

Draft::Draft(SchedulerImpl &source) : scheduler(&source), fields(source.fields) {
  for (const Scheduler &child : source.children)
    children.emplace_back(*child);
}

void Draft::commit() {
  scheduler->fields = std::move(fields);
  for (Draft &child : children)
    child.commit();
}

double Turn::of_group(Name field, size_t group) const {
  at::ArrayRef<IValue> values = optim::to_items(fields().at(field), field);
  if (group >= values.size())
    refuse_late_group();
  return optim::to_number(values[group], field);
}

void Turn::refuse_late_group() const {
  refuse("the optimiser", join("has gained a group since this ", draft.scheduler->schedule->name,
                               " was made, which has no setting for it. Make a new scheduler"));
}

bool is_kind(const SchedulerImpl &scheduler, Name name) {
  return scheduler.schedule->name == name;
}

Numbers for_each_group(const Turn &turn, Call &call, const char *parameter) {
  IValue given = as<IValue>(call.named(parameter));
  Numbers values = optim::is_sequence(given)
                       ? optim::to_numbers(given, parameter)
                       : Numbers(turn.groups.size(), optim::to_number(given, parameter));
  require(values.size() == turn.groups.size(), parameter,
          join("a number, or a list of ", std::to_string(turn.groups.size()), ", one a group"),
          given);
  return values;
}

Scheduler construct(Call &call) {
  Name name = call.function().name;
  auto self = std::make_shared<SchedulerImpl>();
  const Schedule &schedule = *(self->schedule = &find_schedule(name.substr(name.find('.') + 1)));
  if (!is_none(call.named("optimizer").value) || !is_kind(*self, "ChainedScheduler"))
    self->optimizer = as<optim::Optimizer>(call.named("optimizer"));
  if (call.has("schedulers"))
    adopt_children(*self, call);
  int64_t last_epoch = call.has("last_epoch") ? as<int64_t>(call.named("last_epoch")) : -1;
  require(optim::to_integer(last_epoch, "last_epoch") >= -1, "last_epoch", "at least -1",
          last_epoch);
  for (const char *argument : schedule.arguments)
    self->fields.set(argument, as<IValue>(call.named(argument)));

  change(*self, Change::kMake, [&](Turn &turn) {
    if (schedule.prepare)
      schedule.prepare(turn, call);
    if (schedule.check)
      schedule.check(turn);
    if (schedule.rate)
      return start_by_epochs(turn, last_epoch);
    if (is_kind(*self, "SequentialLR"))
      start_sequence(turn);
    note_rates(turn);
  });
  return self;
}

void scheduler_step(const Scheduler &self) {
  if (is_kind(*self, "ReduceLROnPlateau"))
    refuse("ReduceLROnPlateau", "watches a metric, so it needs step_with_metric");
  change(*self, Change::kStep, advance);
}

void scheduler_step_with_metric(const Scheduler &self, double metric) {
  require_kind(*self, "step_with_metric", "ReduceLROnPlateau");
  change(*self, Change::kStep, [&](Turn &turn) {
    observe_metric(turn, metric);
    note_rates(turn);
  });
}

void scheduler_step_to(const Scheduler &self, double epoch) {
  require_kind(*self, "step_to", "CosineAnnealingWarmRestarts");
  change(*self, Change::kStep, [&](Turn &turn) {
    move_restarts(turn, epoch);
    set_rates(turn);
  });
}

Numbers scheduler_last_lr(const Scheduler &self) {
  optim::Lock lock(self->optimizer->mutex);
  return self->fields.numbers("_last_lr");
}

// A chain has no epoch of its own.
int64_t scheduler_last_epoch(const Scheduler &self) {
  if (is_kind(*self, "ChainedScheduler"))
    return scheduler_last_epoch(self->children[0]);
  optim::Lock lock(self->optimizer->mutex);
  return optim::to_integer(self->fields.at("last_epoch"), "last_epoch");
}

IValue scheduler_state_dict(const Scheduler &self) {
  optim::Lock lock(self->optimizer->mutex);
  return save_fields(Draft(*self));
}

void scheduler_load_state_dict(const Scheduler &self, const IValue &state) {
  change(*self, Change::kLoad, [&](Turn &turn) {
    load_fields(turn, state, "");
    // The optimiser's own state has the last word, whether it is loaded before this or after.
    if (Record(state, "the state").find("_last_lr")) {
      Numbers rates = turn.fields().numbers("_last_lr");
      for (size_t i = 0; i < std::min(rates.size(), turn.groups.size()); i++)
        turn.groups[i].set("lr", rates[i]);
    }
  });
}

} // namespace atb::lr_scheduler
