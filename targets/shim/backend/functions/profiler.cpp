// libtorch records the events. Its table is made in Python, and its trace can be saved only once,
// by a build that has Kineto, so both are made here.
#include "profiler.h"

#include "files.h"

#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/profiler_kineto.h>

#include <iomanip>
#include <map>

namespace atb {

struct TimedEvent {
  std::string name, shapes;
  bool is_kernel;
  int64_t lane;            // a thread, or a kernel's stream
  int64_t start, duration; // in nanoseconds
  int64_t own;
  bool is_repeat = false; // its caller is another overload of the same operator
};

namespace runtime {
namespace {

namespace kineto = torch::autograd::profiler;

TimedEvent timed_event(const kineto::KinetoEvent &event) {
#if ATB_LIBTORCH_AT_LEAST(2, 4)
  auto start = static_cast<int64_t>(event.startNs());
  auto duration = static_cast<int64_t>(event.durationNs());
#else
  auto start = static_cast<int64_t>(event.startUs() * 1000);
  auto duration = static_cast<int64_t>(event.durationUs() * 1000);
#endif
  std::string shapes;
  for (const std::vector<int64_t> &shape : event.shapes())
    shapes += c10::str(shapes.empty() ? "" : ", ", at::IntArrayRef(shape));
  bool is_kernel = event.deviceType() != c10::kCPU;
  int64_t lane = is_kernel ? event.deviceResourceId() : static_cast<int64_t>(event.startThreadId());
  return {event.name(), shapes, is_kernel, lane, start, duration, duration};
}

// An event that lies within another of its thread was called by it.
void subtract_callees(std::vector<TimedEvent> &events) {
  auto order = [](const TimedEvent &event) {
    return std::tuple(event.is_kernel, event.lane, event.start, -event.duration);
  };
  std::stable_sort(events.begin(), events.end(),
                   [&](const auto &a, const auto &b) { return order(a) < order(b); });
  std::vector<TimedEvent *> callers;
  for (TimedEvent &event : events) {
    while (!callers.empty() &&
           (event.is_kernel || callers.back()->lane != event.lane ||
            callers.back()->start + callers.back()->duration < event.start + event.duration))
      callers.pop_back();
    if (!callers.empty()) {
      callers.back()->own -= event.duration;
      event.is_repeat = callers.back()->name == event.name;
    }
    callers.push_back(&event);
  }
}

struct Total {
  std::string name;
  bool is_kernel = false;
  int64_t calls = 0;
  double own = 0, whole = 0; // in seconds
};

std::vector<Total> totals_of(const std::vector<TimedEvent> &events) {
  std::map<std::string, Total> by_name;
  for (const TimedEvent &event : events) {
    Total &total = by_name[event.name];
    total.name = event.name;
    total.is_kernel = event.is_kernel;
    total.own += 1e-9 * static_cast<double>(event.own);
    if (!event.is_repeat) {
      total.calls++;
      total.whole += 1e-9 * static_cast<double>(event.duration);
    }
  }
  std::vector<Total> totals;
  totals.reserve(by_name.size());
  for (auto &[name, total] : by_name)
    totals.push_back(std::move(total));
  std::stable_sort(totals.begin(), totals.end(),
                   [](const Total &a, const Total &b) { return a.own > b.own; });
  return totals;
}

std::string json_text(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return c10::str(std::quoted(text));
}

} // namespace

Timeline profile(const Callback<void()> &body, bool record_shapes) {
  using torch::profiler::impl::ActivityType;
  // Kineto has one session for the process.
  static std::atomic<bool> is_profiling{false};
  if (is_profiling.exchange(true))
    fail(ATB_KIND_RUNTIME, "another block is being profiled");
  auto done = c10::make_scope_exit([] { is_profiling = false; });
  torch::profiler::impl::ProfilerConfig config(torch::profiler::impl::ProfilerState::KINETO,
                                               record_shapes);
  std::set<ActivityType> activities{ActivityType::CPU};
  bool has_cuda = device_available(c10::kCUDA);
  if (has_cuda)
    activities.insert(ActivityType::CUDA);
  kineto::prepareProfiler(config, activities);
  kineto::enableProfiler(config, activities);
  try {
    body.in_callers_scope();
    if (has_cuda)
      synchronize(c10::kCUDA);
  } catch (...) {
    kineto::disableProfiler();
    throw;
  }
  auto result = kineto::disableProfiler();
  auto events = std::make_shared<std::vector<TimedEvent>>();
  for (const kineto::KinetoEvent &event : result->events())
    events->push_back(timed_event(event));
  subtract_callees(*events);
  return events;
}

std::string timeline_table(const Timeline &self, int64_t rows) {
  constexpr int kNameWidth = 48;
  std::vector<Total> totals = totals_of(*self);
  totals.resize(std::clamp<int64_t>(rows, 0, static_cast<int64_t>(totals.size())));
  std::ostringstream table;
  auto add_row = [&](const std::string &name, const char *on, auto calls, auto own, auto whole) {
    table << std::left << std::setw(kNameWidth) << name.substr(0, kNameWidth) << std::right
          << std::setw(8) << on << std::setw(9) << calls << std::setw(12) << own << std::setw(12)
          << whole << '\n';
  };
  table << std::fixed << std::setprecision(3);
  add_row("operator", "on", "calls", "own ms", "total ms");
  for (const Total &total : totals)
    add_row(total.name, total.is_kernel ? "device" : "cpu", total.calls, 1e3 * total.own,
            1e3 * total.whole);
  return table.str();
}

std::tuple<Strings, std::vector<int64_t>, std::vector<double>, std::vector<double>>
timeline_totals(const Timeline &self) {
  Strings names;
  std::vector<int64_t> calls;
  std::vector<double> own, whole;
  for (const Total &total : totals_of(*self)) {
    names.push_back(total.name);
    calls.push_back(total.calls);
    own.push_back(total.own);
    whole.push_back(total.whole);
  }
  return {names, calls, own, whole};
}

void timeline_save_chrome_trace(const Timeline &self, const std::string &path) {
  int64_t first = INT64_MAX;
  for (const TimedEvent &event : *self)
    first = std::min(first, event.start);
  std::ostringstream trace;
  trace << std::fixed << std::setprecision(3) << R"({"traceEvents": [)";
  for (const TimedEvent &event : *self)
    trace << (&event == self->data() ? "\n" : ",\n") << R"({"ph": "X", "name": )"
          << json_text(event.name) << R"(, "pid": )" << (event.is_kernel ? 1 : 0) << R"(, "tid": )"
          << event.lane << R"(, "ts": )" << 1e-3 * static_cast<double>(event.start - first)
          << R"(, "dur": )" << 1e-3 * static_cast<double>(event.duration)
          << R"(, "args": {"shapes": )" << json_text(event.shapes) << "}}";
  trace << "\n]}\n";
  replace_file(path, [&](FILE *file) { return fputs(trace.str().c_str(), file) >= 0; });
}

} // namespace runtime
} // namespace atb
