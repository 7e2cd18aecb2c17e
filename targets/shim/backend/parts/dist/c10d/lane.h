// Runs jobs one after another, on a thread that exists only while there are any.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <map>

namespace atb::dist {

// A lane for each number that is in use.
class Lanes {
public:
  // This waits for the jobs.
  ~Lanes();

  std::shared_future<void> add(int64_t lane, std::function<void()> job);

private:
  void work(int64_t lane);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<int64_t, std::deque<std::packaged_task<void()>>> jobs_;
};

} // namespace atb::dist
