#include "lane.h"

#include "sockets.h"

#include <thread>

namespace atb::dist {

Lanes::~Lanes() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty(); });
}

std::shared_future<void> Lanes::add(int64_t lane, std::function<void()> job) {
  std::packaged_task<void()> task(std::move(job));
  std::shared_future<void> outcome = task.get_future();
  std::lock_guard lock(mutex_);
  if (!jobs_.count(lane)) {
    system::NoBrokenPipe inherited;
    std::thread(&Lanes::work, this, lane).detach();
  }
  jobs_[lane].push_back(std::move(task));
  changed_.notify_all();
  return outcome;
}

// Jobs come in bursts, so the thread waits a moment for the next.
void Lanes::work(int64_t lane) {
  constexpr std::chrono::milliseconds kPatience{5};
  std::unique_lock lock(mutex_);
  auto &jobs = jobs_[lane];
  while (changed_.wait_for(lock, kPatience, [&] { return !jobs.empty(); })) {
    std::packaged_task<void()> task = std::move(jobs.front());
    jobs.pop_front();
    lock.unlock();
    task();
    task = {};
    lock.lock();
  }
  jobs_.erase(lane);
  changed_.notify_all();
}

} // namespace atb::dist
