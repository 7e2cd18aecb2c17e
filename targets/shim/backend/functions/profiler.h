// The functions of libtorch-decls/runtime/profiler.yaml.
#pragma once

#include "../core/callbacks.h"
#include "functions.h"

namespace atb {

struct TimedEvent;
using Timeline = std::shared_ptr<std::vector<TimedEvent>>;
template <> inline constexpr const char *kObjectName<Timeline> = "a timeline";

namespace runtime {

Timeline profile(const Callback<void()> &body, bool record_shapes);
std::string timeline_table(const Timeline &self, int64_t rows);
std::tuple<Strings, std::vector<int64_t>, std::vector<double>, std::vector<double>>
timeline_totals(const Timeline &self);
void timeline_save_chrome_trace(const Timeline &self, const std::string &path);

} // namespace runtime
} // namespace atb
