// What a scheduler holds, and what a schedule must supply. The fields have the names of the
// attributes of Python's class, since those are its state_dict.
#pragma once

#include "optimizer.h"

#include <functional>

namespace atb::lr_scheduler {

using optim::item_name;
using optim::IValue;
using optim::join;
using optim::Name;
using optim::Numbers;
using optim::Record;
using optim::refuse;
using optim::require;

struct Turn;

struct Schedule {
  const char *name;
  // Reads the arguments into the fields. Null if `arguments` lists all that there are.
  void (*prepare)(Turn &, Call &);
  std::vector<const char *> arguments; // those that are kept as they come
  // Checks the fields, as they were given or loaded. May be null.
  void (*check)(const Turn &);
  // A group's rate at last_epoch. Null for those that do not go by epochs of their own.
  double (*rate)(Turn &, size_t group);
  // The rate at which SequentialLR starts it. Null if that is `rate` at epoch 0.
  double (*first_rate)(const Record &fields, double base);
};

struct SchedulerImpl {
  const Schedule *schedule = nullptr;
  optim::Optimizer optimizer; // whose mutex guards the fields
  std::function<double(double)> function;
  std::vector<Scheduler> children;
  int depth = 0;
  Record fields;
};

// A scheduler's state, and its children's.
struct Draft {
  explicit Draft(SchedulerImpl &source);
  void commit();

  SchedulerImpl *scheduler;
  Record fields;
  std::vector<Draft> children;
};

// One scheduler's part in a change. The change is made to copies and committed at its end, so that
// the host can be called with nothing locked, and a failure leaves everything as it was.
struct Turn {
  Draft &draft;
  std::vector<Record> &groups; // their options
  bool is_initial = false;

  Record &fields() const { return draft.fields; }
  double operator[](Name field) const { return draft.fields.number(field); }
  double epoch() const { return (*this)["last_epoch"]; }
  double lr(size_t group) const { return groups[group].number("lr"); }
  // From a field that has a number for each group.
  double of_group(Name field, size_t group) const;
  [[noreturn]] void refuse_late_group() const;
  double call_function(double argument) const { return draft.scheduler->function(argument); }
};

const Schedule &find_schedule(Name name);
bool is_kind(const SchedulerImpl &scheduler, Name name);

// A number, or a list with one for each group, as the latter.
Numbers for_each_group(const Turn &turn, Call &call, const char *parameter);

constexpr double kPi = 3.14159265358979323846;

// In cycles.cpp.
void prepare_cyclic(Turn &turn, Call &call);
void check_cyclic(const Turn &turn);
double cyclic_rate(Turn &turn, size_t group);
void prepare_one_cycle(Turn &turn, Call &call);
void check_one_cycle(const Turn &turn);
double one_cycle_rate(Turn &turn, size_t group);
void prepare_restarts(Turn &turn, Call &call);
void check_restarts(const Turn &turn);
double restarts_rate(Turn &turn, size_t group);
void advance_restarts(Turn &turn);
void move_restarts(Turn &turn, double epoch);

// In plateau.cpp.
void prepare_plateau(Turn &turn, Call &call);
void check_plateau(const Turn &turn);
void observe_metric(Turn &turn, double metric);

// In scheduler_state.cpp.
IValue save_fields(const Draft &draft);
void load_fields(const Turn &turn, const IValue &state, const std::string &path);

} // namespace atb::lr_scheduler
