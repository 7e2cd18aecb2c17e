// The schedules that rise and fall: CyclicLR, OneCycleLR and CosineAnnealingWarmRestarts.
#include "scheduler.h"

#include <cmath>

namespace atb::lr_scheduler {
namespace {

bool is_fresh(Call &call) {
  return as<int64_t>(call.named("last_epoch")) == -1;
}

// For the kinds of Adam, the momentum is the first of the betas.
void set_momentum(Turn &turn, size_t index, double momentum) {
  Record &group = turn.groups[index];
  if (turn.draft.scheduler->optimizer->defaults.find("betas"))
    group.set("betas", optim::tuple_of({momentum, group.numbers("betas")[1]}));
  else
    group.set("momentum", momentum);
}

// Returns the lowest and the highest momentum of each group.
std::pair<Numbers, Numbers> prepare_momentum(Turn &turn, Call &call) {
  const optim::OptimizerImpl &optimizer = *turn.draft.scheduler->optimizer;
  bool has_betas = optimizer.defaults.find("betas");
  if (!has_betas && !optimizer.defaults.find("momentum"))
    refuse("cycle_momentum",
           join("must be false, since ", optimizer.algorithm->name, " has no momentum"));
  turn.fields().set("use_beta1", has_betas);
  Numbers lows = for_each_group(turn, call, "base_momentum");
  Numbers highs = for_each_group(turn, call, "max_momentum");
  for (size_t i = 0; is_fresh(call) && i < turn.groups.size(); i++) {
    set_momentum(turn, i, highs[i]);
    turn.groups[i].set("max_momentum", highs[i]).set("base_momentum", lows[i]);
  }
  return {lows, highs};
}

double cycle_height(const Turn &turn, double cycle) {
  if (turn.draft.scheduler->function)
    return turn.call_function(turn.fields().text("scale_mode") == "cycle" ? cycle : turn.epoch());
  std::string mode = turn.fields().text("mode");
  if (mode == "exp_range")
    return std::pow(turn["gamma"], turn.epoch());
  return mode == "triangular2" ? 1 / std::pow(2, cycle - 1) : 1;
}

// A stretch of OneCycleLR. Its rates and momenta are named by the group's options that hold them.
IValue phase(IValue end_step, const char *start_lr, const char *end_lr, const char *start_momentum,
             const char *end_momentum) {
  Record fields;
  fields.set("end_step", std::move(end_step)).set("start_lr", start_lr).set("end_lr", end_lr);
  return fields.set("start_momentum", start_momentum).set("end_momentum", end_momentum).to_dict();
}

int64_t count_cycle_steps(Call &call) {
  auto count = [&](const char *name) {
    return optim::check_option(optim::Rule::PositiveCount, name, as<IValue>(call.named(name)))
        .toInt();
  };
  if (!is_none(call.named("total_steps").value))
    return count("total_steps");
  if (is_none(call.named("epochs").value) || is_none(call.named("steps_per_epoch").value))
    refuse("OneCycleLR", "needs total_steps, or else both epochs and steps_per_epoch");
  return optim::to_integer(static_cast<double>(count("epochs")) *
                               static_cast<double>(count("steps_per_epoch")),
                           "epochs times steps_per_epoch");
}

// Python's arithmetic keeps a whole number an int.
IValue int_if_whole(double number) {
  return number == std::floor(number) ? IValue(optim::to_integer(number, "the epoch")) : number;
}

} // namespace

void prepare_cyclic(Turn &turn, Call &call) {
  Record &fields = turn.fields();
  Numbers bases = for_each_group(turn, call, "base_lr");
  for (size_t i = 0; is_fresh(call) && i < bases.size(); i++)
    turn.groups[i].set("lr", bases[i]);
  fields.set("base_lrs", optim::list_of_numbers(bases));
  fields.set("max_lrs", optim::list_of_numbers(for_each_group(turn, call, "max_lr")));

  auto length = [&](const char *name, optim::Rule rule) {
    return optim::check_option(rule, name, as<IValue>(call.named(name))).toDouble();
  };
  double up = length("step_size_up", optim::Rule::Positive);
  double down = is_none(call.named("step_size_down").value)
                    ? up
                    : length("step_size_down", optim::Rule::NotNegative);
  fields.set("total_size", up + down).set("step_ratio", up / (up + down));

  fields.set("_scale_fn_custom", IValue());
  if (is_none(call.named("scale_fn").value))
    fields.set("scale_mode", fields.text("mode") == "exp_range" ? "iterations" : "cycle");
  else
    turn.draft.scheduler->function = as<Callback<double(double)>>(call.named("scale_fn"));

  if (fields.flag("cycle_momentum")) {
    auto [lows, highs] = prepare_momentum(turn, call);
    fields.set("base_momentums", optim::list_of_numbers(lows));
    fields.set("max_momentums", optim::list_of_numbers(highs));
  }
}

void check_cyclic(const Turn &turn) {
  std::string mode = turn.fields().text("mode"), by = turn.fields().text("scale_mode");
  require(turn.draft.scheduler->function || mode == "triangular" || mode == "triangular2" ||
              mode == "exp_range",
          "mode", "triangular, triangular2 or exp_range", mode);
  require(by == "cycle" || by == "iterations", "scale_mode", "cycle or iterations", by);
}

double cyclic_rate(Turn &turn, size_t group) {
  double laps = 1 + turn.epoch() / turn["total_size"], cycle = std::floor(laps);
  double place = laps - cycle, peak = turn["step_ratio"];
  double level = place <= peak ? place / peak : (place - 1) / (peak - 1);
  double height = cycle_height(turn, cycle);
  if (turn.fields().flag("cycle_momentum")) {
    double high = turn.of_group("max_momentums", group);
    set_momentum(turn, group,
                 high - (high - turn.of_group("base_momentums", group)) * level * height);
  }
  double base = turn.of_group("base_lrs", group);
  return base + (turn.of_group("max_lrs", group) - base) * level * height;
}

void prepare_one_cycle(Turn &turn, Call &call) {
  int64_t total = count_cycle_steps(call);
  double share = as<double>(call.named("pct_start"));
  require(share >= 0 && share <= 1, "pct_start", "from 0 to 1", share);
  double rising = share * static_cast<double>(total);
  const char *low = "base_momentum", *high = "max_momentum";
  std::vector<IValue> phases{phase(rising - 1, "initial_lr", "max_lr", high, low)};
  if (as<bool>(call.named("three_phase"))) {
    phases.push_back(phase(2 * rising - 2, "max_lr", "initial_lr", low, high));
    phases.push_back(phase(total - 1, "initial_lr", "min_lr", high, high));
  } else {
    phases.push_back(phase(total - 1, "max_lr", "min_lr", low, high));
  }
  turn.fields().set("total_steps", total).set("_schedule_phases", optim::list_of(phases));
  turn.fields().set("_anneal_func_type", as<IValue>(call.named("anneal_strategy")));

  Numbers peaks = for_each_group(turn, call, "max_lr");
  for (size_t i = 0; is_fresh(call) && i < peaks.size(); i++) {
    double initial = peaks[i] / as<double>(call.named("div_factor"));
    turn.groups[i].set("initial_lr", initial).set("max_lr", peaks[i]);
    turn.groups[i].set("min_lr", initial / as<double>(call.named("final_div_factor")));
  }
  if (turn.fields().flag("cycle_momentum"))
    prepare_momentum(turn, call);
}

void check_one_cycle(const Turn &turn) {
  std::string strategy = turn.fields().text("_anneal_func_type");
  require(strategy == "cos" || strategy == "linear", "anneal_strategy", "cos or linear", strategy);
  const IValue &phases = turn.fields().at("_schedule_phases");
  require(!optim::to_items(phases, "_schedule_phases").empty(), "_schedule_phases",
          "a list of phases", phases);
}

double one_cycle_rate(Turn &turn, size_t group) {
  double step = turn.epoch(), start = 0, end = 0;
  if (step > turn["total_steps"])
    refuse("OneCycleLR", "has taken all of its total_steps");
  Record current;
  for (const IValue &each : optim::to_items(turn.fields().at("_schedule_phases"), "the phases")) {
    current = Record(each, "a phase");
    start = std::exchange(end, current.number("end_step"));
    if (step <= end)
      break;
  }
  double progress = (step - start) / (end - start);
  auto anneal = [&](Name from_key, Name to_key) {
    if (!turn.groups[group].find(current.text(from_key)))
      turn.refuse_late_group();
    double from = turn.groups[group].number(current.text(from_key));
    double to = turn.groups[group].number(current.text(to_key));
    if (turn.fields().text("_anneal_func_type") == "linear")
      return (to - from) * progress + from;
    return to + (from - to) / 2 * (std::cos(kPi * progress) + 1);
  };
  if (turn.fields().flag("cycle_momentum"))
    set_momentum(turn, group, anneal("start_momentum", "end_momentum"));
  return anneal("start_lr", "end_lr");
}

void prepare_restarts(Turn &turn, Call &call) {
  turn.fields().set("T_i", turn.fields().at("T_0"));
  turn.fields().set("T_cur", as<int64_t>(call.named("last_epoch")));
}

void check_restarts(const Turn &turn) {
  for (const char *name : {"T_0", "T_mult", "T_i"})
    optim::check_option(optim::Rule::PositiveCount, name, turn.fields().at(name));
}

double restarts_rate(Turn &turn, size_t group) {
  double least = turn["eta_min"], height = turn.of_group("base_lrs", group) - least;
  return least + height * (1 + std::cos(kPi * turn["T_cur"] / turn["T_i"])) / 2;
}

void advance_restarts(Turn &turn) {
  if (turn.epoch() < 0)
    return move_restarts(turn, 0);
  double place = turn["T_cur"] + 1, period = turn["T_i"];
  if (place >= period) {
    place = std::fmod(place, period);
    period *= turn["T_mult"];
  }
  turn.fields().set("T_cur", int_if_whole(place)).set("T_i", int_if_whole(period));
  turn.fields().set("last_epoch", int_if_whole(turn.epoch() + 1));
}

void move_restarts(Turn &turn, double epoch) {
  require(epoch >= 0, "epoch", "at least 0", epoch);
  double first = turn["T_0"], growth = turn["T_mult"], place = epoch, period = first;
  if (growth == 1) {
    place = std::fmod(epoch, first);
  } else if (epoch >= first) {
    double restarts = std::trunc(std::log(epoch / first * (growth - 1) + 1) / std::log(growth));
    place = epoch - first * (std::pow(growth, restarts) - 1) / (growth - 1);
    period = first * std::pow(growth, restarts);
  }
  turn.fields().set("last_epoch", int_if_whole(std::floor(epoch)));
  turn.fields().set("T_cur", int_if_whole(place)).set("T_i", int_if_whole(period));
}

} // namespace atb::lr_scheduler
