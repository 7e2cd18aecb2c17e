// ReduceLROnPlateau, which goes by a metric in place of epochs.
#include "scheduler.h"

#include <cmath>

namespace atb::lr_scheduler {
namespace {

bool is_improvement(const Turn &turn, double metric) {
  double best = turn["best"], threshold = turn["threshold"];
  bool is_relative = turn.fields().text("threshold_mode") == "rel";
  if (turn.fields().text("mode") == "min")
    return metric < (is_relative ? best * (1 - threshold) : best - threshold);
  return metric > (is_relative ? best * (threshold + 1) : best + threshold);
}

void reduce_rates(Turn &turn) {
  Record &fields = turn.fields();
  if (fields.numbers("min_lrs").size() != turn.groups.size() &&
      !fields.at("default_min_lr").isNone())
    fields.set("min_lrs",
               optim::list_of_numbers(Numbers(turn.groups.size(), turn["default_min_lr"])));
  for (size_t i = 0; i < turn.groups.size(); i++) {
    double lowered = std::max(turn.lr(i) * turn["factor"], turn.of_group("min_lrs", i));
    if (turn.lr(i) - lowered > turn["eps"])
      turn.groups[i].set("lr", lowered);
  }
}

} // namespace

void prepare_plateau(Turn &turn, Call &call) {
  Record &fields = turn.fields();
  Numbers floors = for_each_group(turn, call, "min_lr");
  fields.set("default_min_lr", is_list(call.named("min_lr").value) ? IValue() : floors[0]);
  fields.set("min_lrs", optim::list_of_numbers(floors));
  double worst = fields.text("mode") == "min" ? HUGE_VAL : -HUGE_VAL;
  fields.set("mode_worse", worst).set("best", worst);
  fields.set("last_epoch", 0).set("cooldown_counter", 0).set("num_bad_epochs", 0);
}

void check_plateau(const Turn &turn) {
  std::string mode = turn.fields().text("mode"), by = turn.fields().text("threshold_mode");
  require(turn["factor"] < 1, "factor", "below 1", turn["factor"]);
  require(mode == "min" || mode == "max", "mode", "min or max", mode);
  require(by == "rel" || by == "abs", "threshold_mode", "rel or abs", by);
}

void observe_metric(Turn &turn, double metric) {
  Record &fields = turn.fields();
  auto count = [&](Name name) { return optim::to_integer(fields.at(name), name); };
  int64_t bad = count("num_bad_epochs") + 1, cooling = count("cooldown_counter");
  if (is_improvement(turn, metric)) {
    fields.set("best", metric);
    bad = 0;
  }
  if (cooling > 0) {
    cooling--;
    bad = 0;
  }
  if (static_cast<double>(bad) > turn["patience"]) {
    reduce_rates(turn);
    cooling = count("cooldown");
    bad = 0;
  }
  fields.set("last_epoch", count("last_epoch") + 1);
  fields.set("num_bad_epochs", bad).set("cooldown_counter", cooling);
}

} // namespace atb::lr_scheduler
