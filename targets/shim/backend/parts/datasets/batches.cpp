// One pass over a loader. Each worker makes whole batches, a bounded way ahead of the reader.
#include "../../../system/files.h"
#include "../../../system/process.h"
#include "../../core/context.h"
#include "../../core/denormals.h"
#include "../../core/draws.h"
#include "../../core/exit.h"
#include "../../core/thread_count.h"
#include "../../functions/streams.h"
#include "plan.h"

#include <ATen/Parallel.h>
#include <c10/core/StreamGuard.h>

#include <condition_variable>
#include <map>

namespace atb::datasets {
namespace {

// Workers would crowd each other, and a sum's rounding depends on how it is shared out.
class OnOneThread {
public:
  OnOneThread() { set(1); }
  ~OnOneThread() { set(before_); }
  OnOneThread(const OnOneThread &) = delete;
  OnOneThread &operator=(const OnOneThread &) = delete;

private:
  // at::set_num_threads would also reach other threads.
  static void set(int count) {
    static const auto of_openmp = reinterpret_cast<void (*)(int)>(system::function_seen_by(
        reinterpret_cast<const void *>(&at::get_num_threads), "omp_set_num_threads"));
    if (of_openmp)
      of_openmp(count);
  }

  int before_ = at::get_num_threads();
};

// SplitMix64's steps, so that near seeds, epochs and indices give unrelated numbers.
uint64_t mixed(std::initializer_list<int64_t> numbers) {
  uint64_t bits = 0;
  for (int64_t number : numbers) {
    bits += static_cast<uint64_t>(number) + 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    bits ^= bits >> 31;
  }
  return bits;
}

// It rises in each child of fork().
uint64_t count_forks() {
  static std::atomic<uint64_t> forks{0};
  [[maybe_unused]] static const bool is_watched =
      (system::on_fork(nullptr, nullptr, [] { forks++; }), true);
  return forks;
}

} // namespace

struct Made {
  Tensors batch;
  std::exception_ptr error;
  std::string error_place;
};

struct Pass {
  Pass(Plan given, std::shared_ptr<Progress> at)
      : plan(std::move(given)), progress(std::move(at)), count(plan.count_batches()),
        order(plan.sampling.indices(plan.dataset->length(), progress->epoch)),
        next_to_make(progress->given), next_to_give(next_to_make) {}

  // Nothing of the thread that runs this reaches the items: no mode, and no random number.
  Tensors make(int64_t number) const {
    Thread &thread = this_thread();
    follow_thread_count(thread);
    ModeGuard no_modes(thread, 0);
    UnderTransforms none(nullptr);
    int64_t first = number * plan.batch_size;
    at::IntArrayRef indices(order.data_ptr<int64_t>() + first,
                            std::min(plan.batch_size, order.numel() - first));
    Tensors batch = plan.dataset->gathered(indices);
    if (batch.empty())
      batch = item_by_item(indices);
    for (at::Tensor &tensor : batch)
      if (plan.pin_memory && tensor.is_cpu())
        tensor = tensor.pin_memory();
    return batch;
  }

  Tensors item_by_item(at::IntArrayRef indices) const {
    OnOneThread alone;
    auto generators = std::make_shared<OwnGenerators>();
    InContext own_numbers({nullptr, nullptr, generators});
    std::vector<Tensors> items;
    for (int64_t index : indices) {
      if (is_closed)
        return {};
      generators->seed(mixed({plan.sampling.seed, progress->epoch, index}));
      items.push_back(plan.dataset->item(index));
    }
    return collate(plan, items, indices);
  }

  // Gives the number of a batch that is due, or none once there will be no more.
  Optional<int64_t> take_work() {
    std::unique_lock<std::mutex> lock(mutex);
    changed.wait(lock, [&] {
      return is_closed || next_to_make >= count ||
             next_to_make < next_to_give + plan.workers * plan.prefetch_factor;
    });
    return is_closed || next_to_make >= count ? Optional<int64_t>() : next_to_make++;
  }

  void do_work(int64_t number) {
    Inside inside(this_thread());
    Denormals flushed(true);
    Made made;
    try {
      c10::OptionalStreamGuard on_readers_stream(stream);
      made.batch = make(number);
    } catch (...) {
      made.error = std::current_exception();
      made.error_place = take_error_place();
    }
    drop_read_claims(this_thread().claimant);
    std::lock_guard<std::mutex> lock(mutex);
    ready.emplace(number, std::move(made));
    changed.notify_all();
  }

  // An exit stops the workers where they are, and then waits for the calls in progress.
  template <class Condition> void wait_until(std::unique_lock<std::mutex> &lock, Condition holds) {
    while (!changed.wait_for(lock, std::chrono::milliseconds(50), holds))
      if (needs_attention() & kExiting)
        fail(ATB_KIND_RUNTIME, "the process is ending");
  }

  void close() {
    std::lock_guard<std::mutex> lock(mutex);
    is_closed = true;
    changed.notify_all();
  }

  bool has_lost_workers() const { return plan.workers && forks != count_forks(); }

  const Plan plan;
  const std::shared_ptr<Progress> progress;
  const int64_t count;
  const at::Tensor order;
  const Optional<c10::Stream> stream = runtime::chosen_stream();
  const uint64_t forks = count_forks();
  std::atomic<bool> is_closed{false};

  std::mutex mutex; // for all below
  std::condition_variable changed;
  int64_t next_to_make, next_to_give, running = 0;
  std::map<int64_t, Made> ready;
};

static void run_worker(std::shared_ptr<Pass> &pass) {
  while (Optional<int64_t> number = pass->take_work())
    pass->do_work(*number);
  Inside inside(this_thread()); // this may be the last to hold the tensors
  {
    std::lock_guard<std::mutex> lock(pass->mutex);
    pass->running--;
    pass->changed.notify_all();
  }
  pass.reset();
}

struct BatchesState {
  explicit BatchesState(std::shared_ptr<Pass> pass) : pass(std::move(pass)) {}
  ~BatchesState() {
    if (!pass->has_lost_workers())
      pass->close();
  }
  BatchesState(const BatchesState &) = delete;
  BatchesState &operator=(const BatchesState &) = delete;

  const std::shared_ptr<Pass> pass;
};

Batches begin_pass(const Plan &plan, std::shared_ptr<Progress> progress) {
  UnderTransforms none(nullptr);
  auto pass = std::make_shared<Pass>(plan, std::move(progress));
  auto batches = std::make_shared<BatchesState>(pass);
  std::lock_guard<std::mutex> lock(pass->mutex);
  for (; pass->running < std::min(plan.workers, pass->count - pass->next_to_give); pass->running++)
    if (!system::start_thread([pass]() mutable { run_worker(pass); }))
      fail(ATB_KIND_RUNTIME, "the system refuses another thread. Give the loader fewer workers");
  return batches;
}

Tensors batches_next(const Batches &self) {
  Pass &pass = *self->pass;
  if (pass.has_lost_workers())
    fail(ATB_KIND_RUNTIME,
         "this pass began before a fork, and the child has none of its workers. Start another");
  Made made;
  std::unique_lock<std::mutex> lock(pass.mutex);
  if (pass.is_closed || pass.next_to_give >= pass.count)
    return {};
  int64_t number = pass.next_to_give++;
  if (pass.plan.workers) {
    pass.changed.notify_all();
    pass.wait_until(lock, [&] { return pass.is_closed || pass.ready.count(number); });
    if (auto found = pass.ready.extract(number))
      made = std::move(found.mapped());
  }
  lock.unlock();
  if (made.error) {
    note_error_place([&] { return made.error_place; });
    std::rethrow_exception(made.error);
  }
  Tensors batch = pass.plan.workers ? std::move(made.batch) : pass.make(number);
  if (!batch.empty())
    pass.progress->given = number + 1;
  return batch;
}

void batches_close(const Batches &self) {
  Pass &pass = *self->pass;
  if (pass.has_lost_workers())
    return;
  pass.close();
  std::map<int64_t, Made> unread; // freed after the mutex
  std::unique_lock<std::mutex> lock(pass.mutex);
  pass.wait_until(lock, [&] { return !pass.running; });
  unread.swap(pass.ready);
}

} // namespace atb::datasets
