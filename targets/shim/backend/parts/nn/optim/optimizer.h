// What an optimiser holds, and what an algorithm must supply.
#pragma once

#include "optim.h"
#include "tensors.h"

#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <mutex>
#include <unordered_set>

namespace atb::optim {

struct Group {
  Record options;
  std::vector<Tensor> params;
  std::vector<Record> states; // one for each parameter
  // The options as they were loaded, until a scheduler steps. Making a scheduler changes the rate,
  // and loading that scheduler's state then puts these back.
  Optional<Record> loaded_options = {};
};

// The parameters that one update moves: a single one, or those of a group with one device and
// dtype.
struct Batch {
  const Record *options;
  bool together;
  bool mixes_dtypes; // its state keeps the dtype that it has
  std::vector<Tensor> raw_params, raw_grads;
  std::vector<Record *> states;

  double operator[](Name option) const { return options->number(option); }
  bool flag(Name option) const { return options->flag(option); }

  Tensors params() const { return {raw_params, together}; }
  // The gradients, negated for `maximize`.
  Tensors grads() const;
  // The state of this name that is shaped like its parameter, which starts full of `initial`.
  Tensors buffers(Name name, double initial = 0) const;
  // Adds one to each parameter's count of steps, and returns the counts.
  Numbers count_steps() const;
};

// A number that Python keeps as a float32 tensor on the CPU.
Tensor scalar_state(Record &state, Name name, double initial);
Tensor buffer_state(Record &state, Name name, const Tensor &param, double initial,
                    bool keeps_dtype = false);

// What an option may be.
enum class Rule : uint8_t {
  Number,
  NotNegative,
  NotPositive,
  Positive,
  AtLeastOne,
  Fraction,
  Count,
  PositiveCount,
  Betas,
  Etas,
  Pair,
  Triple,
  Epsilons,
  LineSearch,
  RateAdjustment,
  // The rest are flags, which the checkpoints of older releases may lack.
  Flag,
  OptionalFlag,
  AlwaysOn,
  Unsupported,
};

struct Option {
  const char *name;
  Rule rule;
};

// The form of one item of a parameter's state.
enum class Form : uint8_t { Buffer, Rows, Columns, Scalar, Count };

struct Item {
  const char *name;
  Form form = Form::Buffer;
  bool is_optional = false;
};

enum Trait : uint8_t {
  kTogether = 1,    // has a _foreach form
  kTakesSparse = 2, // of gradients
  kOnlySparse = 4,
  kOnlyReal = 8, // of parameters
  kOnlyMatrices = 16,
  // Python steps with a state of another dtype than its parameter, as it has after a move.
  kMixesDtypes = 32,
};

struct Algorithm {
  const char *name;
  std::vector<Option> options; // in the order of Python's groups
  std::vector<Item> state;
  unsigned traits;
  void (*update)(const Batch &); // null for LBFGS, which drives its closure
};

const Algorithm &find_algorithm(Name name);
// Returns the value in the form that Python keeps, or throws.
IValue check_option(Rule rule, Name what, const IValue &value);
// The same for a saved value. It may be out of the range of today's Python, or ask for a way of
// stepping that gives the same values.
IValue check_saved_option(Rule rule, Name what, const IValue &value);
void check_together(const Algorithm &algorithm, const Record &options);

struct OptimizerImpl {
  const Algorithm *algorithm = nullptr;
  Record defaults;

  // Held for the whole of a scheduler's change, which may call the host. It is taken first.
  std::recursive_mutex scheduling;
  // Guards the rest, and the optimiser's schedulers. It is never held while the host is called, nor
  // while a claim is made.
  std::mutex mutex;
  std::vector<Group> groups; // only ever added to
  std::unordered_set<const void *> known_params;
};

using Lock = std::unique_lock<std::mutex>;

// Locks an optimiser, with a claim on its tensors.
class Access {
public:
  enum Extent : uint8_t { kRead, kWriteGradients, kWriteAll };

  Access(OptimizerImpl &optimizer, Extent extent);

private:
  Optional<WriteClaim> claim_;
  Lock lock_;
};

// State must stay usable whatever modes the caller has.
class Untracked {
  c10::InferenceMode not_inference_{false};
  c10::AutoGradMode no_grad_{false};
};

// The gradient, if there is one. `grad()` would warn of a parameter that has stopped being a leaf.
Tensor gradient_of(const Tensor &param);
Tensor evaluate(const LossClosure &closure);

void update_sgd(const Batch &batch);
void update_adam(const Batch &batch);
void update_rmsprop(const Batch &batch);
void update_adagrad(const Batch &batch);
void update_adadelta(const Batch &batch);
void update_adamax(const Batch &batch);
void update_nadam(const Batch &batch);
void update_radam(const Batch &batch);

void update_sparse_adagrad(const Batch &batch);
void update_sparse_adam(const Batch &batch);
void update_asgd(const Batch &batch);
void update_rprop(const Batch &batch);
void update_adafactor(const Batch &batch);
void update_muon(const Batch &batch);

Tensor step_lbfgs(OptimizerImpl &optimizer, const LossClosure &closure);
Record load_lbfgs_state(const Record &saved, const Group &group);

} // namespace atb::optim
