// The table of schedules, and those that fit in a few lines. Most work from the group's current
// rate, as Python's do, which is what lets them be chained.
#include "scheduler.h"

#include <algorithm>
#include <cmath>

namespace atb::lr_scheduler {
namespace {

void check_field(const Turn &turn, Name name, optim::Rule rule) {
  optim::check_option(rule, name, turn.fields().at(name));
}

double base_rate(const Record &, double base) {
  return base;
}

void check_step(const Turn &turn) {
  check_field(turn, "step_size", optim::Rule::PositiveCount);
}

double step_rate(Turn &turn, size_t group) {
  bool is_due = turn.epoch() != 0 && std::fmod(turn.epoch(), turn["step_size"]) == 0;
  return is_due ? turn.lr(group) * turn["gamma"] : turn.lr(group);
}

// The milestones are kept with how often each was given.
void prepare_multi_step(Turn &turn, Call &call) {
  at::IntArrayRef epochs = as<at::IntArrayRef>(call.named("milestones"));
  c10::impl::GenericDict counts = optim::new_numbered_dict();
  for (int64_t epoch : epochs) {
    auto known = counts.find(epoch);
    counts.insert_or_assign(IValue(epoch),
                            IValue(known == counts.end() ? 1 : known->value().toInt() + 1));
  }
  turn.fields().set("milestones", counts);
}

double count_milestones(const Record &fields, double first, double last) {
  double count = 0;
  for (const auto &entry : fields.at("milestones").toGenericDict())
    if (double epoch = optim::to_number(entry.key(), "a milestone");
        epoch >= first && epoch <= last)
      count += optim::to_number(entry.value(), "the count of a milestone");
  return count;
}

void check_multi_step(const Turn &turn) {
  count_milestones(turn.fields(), -HUGE_VAL, HUGE_VAL);
}

double multi_step_rate(Turn &turn, size_t group) {
  return turn.lr(group) *
         std::pow(turn["gamma"], count_milestones(turn.fields(), turn.epoch(), turn.epoch()));
}

double multi_step_first(const Record &fields, double base) {
  return base * std::pow(fields.number("gamma"), count_milestones(fields, -HUGE_VAL, 0));
}

double exponential_rate(Turn &turn, size_t group) {
  return turn.is_initial ? turn.lr(group) : turn.lr(group) * turn["gamma"];
}

void check_constant(const Turn &turn) {
  check_field(turn, "factor", optim::Rule::Fraction);
}

double constant_rate(Turn &turn, size_t group) {
  if (turn.epoch() == 0)
    return turn.lr(group) * turn["factor"];
  return turn.epoch() == turn["total_iters"] ? turn.lr(group) * (1 / turn["factor"])
                                             : turn.lr(group);
}

double constant_first(const Record &fields, double base) {
  double factor = fields.number("factor");
  return base * (fields.number("total_iters") > 0 ? factor : factor + (1 - factor));
}

void check_linear(const Turn &turn) {
  check_field(turn, "start_factor", optim::Rule::Positive);
  check_field(turn, "start_factor", optim::Rule::Fraction);
  check_field(turn, "end_factor", optim::Rule::Fraction);
}

double linear_rate(Turn &turn, size_t group) {
  double start = turn["start_factor"], rise = turn["end_factor"] - start;
  if (turn.epoch() == 0)
    return turn.lr(group) * start;
  if (turn.is_initial || turn.epoch() > turn["total_iters"])
    return turn.lr(group);
  return turn.lr(group) * (1 + rise / (turn["total_iters"] * start + (turn.epoch() - 1) * rise));
}

double linear_first(const Record &fields, double base) {
  return base * fields.number("start_factor");
}

double polynomial_rate(Turn &turn, size_t group) {
  double epoch = turn.epoch(), total = turn["total_iters"];
  if (turn.is_initial || epoch > total)
    return turn.lr(group);
  return turn.lr(group) * std::pow((1 - epoch / total) / (1 - (epoch - 1) / total), turn["power"]);
}

void check_cosine(const Turn &turn) {
  check_field(turn, "T_max", optim::Rule::Positive);
}

double cosine_rate(Turn &turn, size_t group) {
  double epoch = turn.epoch(), period = turn["T_max"], least = turn["eta_min"];
  auto height = [&] { return turn.of_group("base_lrs", group) - least; }; // a late group has none
  auto wave = [&](double at) { return 1 + std::cos(kPi * at / period); };
  if (turn.is_initial)
    return turn.lr(group);
  if (turn["_step_count"] == 1 && epoch > 0)
    return least + height() * wave(epoch) / 2;
  if (std::fmod(epoch - 1 - period, 2 * period) == 0) // the last rate was the lowest
    return turn.lr(group) + height() * (1 - std::cos(kPi / period)) / 2;
  return wave(epoch) / wave(epoch - 1) * (turn.lr(group) - least) + least;
}

double cosine_first(const Record &fields, double base) {
  return fields.number("eta_min") + (base - fields.number("eta_min"));
}

// Python saves None for each function.
void prepare_lambda(Turn &turn, Call &call) {
  Callback<double(int64_t)> factor = as<Callback<double(int64_t)>>(call.named("lr_lambda"));
  turn.draft.scheduler->function = [factor](double epoch) {
    return factor(optim::to_integer(epoch, "last_epoch"));
  };
  turn.fields().set("lr_lambdas", optim::list_of(std::vector<IValue>(turn.groups.size())));
}

double lambda_rate(Turn &turn, size_t group) {
  return turn.of_group("base_lrs", group) * turn.call_function(turn.epoch());
}

double multiplicative_rate(Turn &turn, size_t group) {
  return turn.is_initial ? turn.lr(group) : turn.lr(group) * turn.call_function(turn.epoch());
}

void prepare_sequence(Turn &turn, Call &call) {
  turn.fields().set("_milestones", as<IValue>(call.named("milestones")));
  turn.fields().set("last_epoch", as<int64_t>(call.named("last_epoch")) + 1);
}

void check_sequence(const Turn &turn) {
  Numbers milestones = turn.fields().numbers("_milestones");
  const IValue &given = turn.fields().at("_milestones");
  require(milestones.size() + 1 == turn.draft.children.size(), "milestones",
          "one shorter than schedulers", given);
  require(std::is_sorted(milestones.begin(), milestones.end()), "milestones", "in order", given);
}

const std::vector<Schedule> &schedules() {
  // clang-format off
  static const auto &table = *new std::vector<Schedule>{
    {"StepLR", nullptr, {"step_size", "gamma"}, check_step, step_rate, base_rate},
    {"MultiStepLR", prepare_multi_step, {"gamma"}, check_multi_step, multi_step_rate,
     multi_step_first},
    {"ExponentialLR", nullptr, {"gamma"}, nullptr, exponential_rate, base_rate},
    {"ConstantLR", nullptr, {"factor", "total_iters"}, check_constant, constant_rate,
     constant_first},
    {"LinearLR", nullptr, {"start_factor", "end_factor", "total_iters"}, check_linear, linear_rate,
     linear_first},
    {"PolynomialLR", nullptr, {"total_iters", "power"}, nullptr, polynomial_rate, base_rate},
    {"CosineAnnealingLR", nullptr, {"T_max", "eta_min"}, check_cosine, cosine_rate, cosine_first},
    {"CosineAnnealingWarmRestarts", prepare_restarts, {"T_0", "T_mult", "eta_min"}, check_restarts,
     restarts_rate, nullptr},
    {"CyclicLR", prepare_cyclic, {"mode", "gamma", "scale_mode", "cycle_momentum"}, check_cyclic,
     cyclic_rate, nullptr},
    {"OneCycleLR", prepare_one_cycle, {"cycle_momentum"}, check_one_cycle, one_cycle_rate, nullptr},
    {"ReduceLROnPlateau", prepare_plateau,
     {"factor", "patience", "cooldown", "eps", "mode", "threshold", "threshold_mode"},
     check_plateau, nullptr, nullptr},
    {"LambdaLR", prepare_lambda, {}, nullptr, lambda_rate, nullptr},
    {"MultiplicativeLR", prepare_lambda, {}, nullptr, multiplicative_rate, nullptr},
    {"SequentialLR", prepare_sequence, {}, check_sequence, nullptr, nullptr},
    {"ChainedScheduler", nullptr, {}, nullptr, nullptr, nullptr},
  };
  // clang-format on
  return table;
}

} // namespace

const Schedule &find_schedule(Name name) {
  for (const Schedule &schedule : schedules())
    if (schedule.name == name)
      return schedule;
  refuse(name, "is declared, but the shim has no such scheduler", ATB_KIND_NOT_IMPLEMENTED);
}

} // namespace atb::lr_scheduler
