// A loader's settings, and where its next pass begins.
#include "../../core/draws.h"
#include "plan.h"

#include <ATen/Parallel.h>
#include <ATen/core/ivalue.h>
#include <ATen/ops/empty.h>

namespace atb::datasets {

struct LoaderState {
  // The epoch and the batch that a restored loader would go on with.
  std::pair<int64_t, int64_t> place() const {
    int64_t given = latest->given;
    return has_begun && given >= plan.count_batches() ? std::pair(latest->epoch + 1, int64_t{0})
                                                      : std::pair(latest->epoch, given);
  }

  void go_to(int64_t epoch, int64_t batch) {
    latest = std::make_shared<Progress>(epoch, batch);
    has_begun = false;
  }

  Plan plan;
  std::shared_ptr<Progress> latest = std::make_shared<Progress>(0, 0);
  bool has_begun = false; // a pass has taken `latest`
};

namespace {

constexpr int64_t kMostEpochs = INT64_MAX / 2;

std::mutex &loaders_mutex() {
  static std::mutex &mutex = new_process_mutex();
  return mutex;
}

int64_t within(const char *name, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most)
    fail(ATB_KIND_VALUE, c10::str(name, " must be from ", least, " to ", most, ", not ", value));
  return value;
}

// Ranks must agree, and their default generators may not.
int64_t default_seed(int64_t world_size) {
  if (world_size > 1)
    return 0;
  Drawing drawing;
  return at::empty({}, at::kLong).random_().item<int64_t>();
}

bool can_pin() {
  return runtime::device_available(c10::kCUDA) || runtime::device_available(c10::kXPU) ||
         runtime::device_available(c10::kPrivateUse1);
}

// A position means something only with the same values of these.
Dict<std::string, int64_t> fixed_facts(const Plan &plan) {
  return {{"dataset_length", plan.dataset->length()},
          {"batch_size", plan.batch_size},
          {"world_size", plan.sampling.ranks},
          {"shuffle", plan.sampling.shuffle}};
}

int64_t integer_in(const State &state, const std::string &key) {
  for (const auto &[name, value] : state)
    if (name == key && value.isInt())
      return value.toInt();
  fail(ATB_KIND_VALUE, "this is no loader's state, since it has no integer '" + key + "'");
}

} // namespace

Loader data_loader(const Dataset &dataset, int64_t batch_size, bool shuffle,
                   Optional<int64_t> num_workers, bool pin_memory, bool drop_last,
                   int64_t prefetch_factor, Optional<int64_t> seed, int64_t rank,
                   int64_t world_size, Optional<double> padding_value) {
  constexpr int64_t kUsualMostWorkers = 8;
  int64_t usual =
      dataset->wants_workers() ? std::min<int64_t>(at::get_num_threads(), kUsualMostWorkers) : 0;
  within("world_size", world_size, 1, INT32_MAX);
  return std::make_shared<LoaderState>(
      LoaderState{{dataset,
                   {within("rank", rank, 0, world_size - 1), world_size,
                    seed ? *seed : default_seed(world_size), shuffle, false},
                   within("batch_size", batch_size, 1, INT32_MAX),
                   within("num_workers", num_workers.value_or(usual), 0, 1024),
                   within("prefetch_factor", prefetch_factor, 1, 1024),
                   drop_last,
                   pin_memory && can_pin(),
                   padding_value}});
}

int64_t loader_length(const Loader &self) {
  return self->plan.count_batches();
}

int64_t loader_epoch(const Loader &self) {
  std::lock_guard<std::mutex> lock(loaders_mutex());
  return self->place().first;
}

void loader_set_epoch(const Loader &self, int64_t epoch) {
  std::lock_guard<std::mutex> lock(loaders_mutex());
  // A loop that sets each epoch must not undo a position that was restored.
  if (self->has_begun || self->latest->epoch != epoch)
    self->go_to(within("epoch", epoch, 0, kMostEpochs), 0);
}

State loader_state_dict(const Loader &self) {
  std::lock_guard<std::mutex> lock(loaders_mutex());
  auto [epoch, batch] = self->place();
  State state{{"epoch", epoch}, {"batch", batch}, {"seed", self->plan.sampling.seed}};
  for (const auto &[name, value] : fixed_facts(self->plan))
    state.emplace_back(name, value);
  return state;
}

void loader_load_state_dict(const Loader &self, const State &state) {
  std::lock_guard<std::mutex> lock(loaders_mutex());
  for (const auto &[name, value] : fixed_facts(self->plan))
    if (integer_in(state, name) != value)
      fail(ATB_KIND_VALUE, c10::str("the state is of a loader whose ", name, " is ",
                                    integer_in(state, name), ", and this one's is ", value));
  int64_t seed = integer_in(state, "seed");
  self->go_to(
      within("the state's epoch", integer_in(state, "epoch"), 0, kMostEpochs),
      within("the state's batch", integer_in(state, "batch"), 0, self->plan.count_batches()));
  self->plan.sampling.seed = seed;
}

Batches loader_start(const Loader &self) {
  std::unique_lock<std::mutex> lock(loaders_mutex());
  if (self->has_begun)
    self->go_to(self->latest->epoch + 1, 0);
  self->has_begun = true;
  LoaderState now = *self;
  lock.unlock();
  return begin_pass(now.plan, now.latest);
}

} // namespace atb::datasets
