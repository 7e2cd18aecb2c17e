#include "quick.h"

namespace atb {
namespace {

// Broadcasting can multiply sizes, so the bound on a call's work is the product of them all.
constexpr uint64_t kMostWork = 16384, kTooMuch = kMostWork + 1;

uint64_t work_of(const atb_value &value, Pace pace) noexcept;

uint64_t work_of_integer(int64_t number, Pace pace) noexcept {
  if (pace == Pace::kByTensors)
    return 1;
  return number < -int64_t{kMostWork} || number > int64_t{kMostWork} ? kTooMuch
                                                                     : std::abs(number) + 1;
}

uint64_t work_of_handle(atb_handle handle) noexcept {
  uint64_t elements = handle ? elements_if_small(handle) : 1;
  return elements ? elements : kTooMuch;
}

[[gnu::noinline]] uint64_t work_of_list(const atb_value &list, Pace pace) noexcept {
  constexpr int64_t kMostItems = 16;
  if (list.count > kMostItems || (list.count && !list.data))
    return kTooMuch;
  uint64_t work = 1;
  for (int64_t i = 0; i < list.count && work <= kMostWork; i++)
    if (list.tag == ATB_INTS)
      work *= work_of_integer(static_cast<const int64_t *>(list.data)[i], pace);
    else if (list.tag == ATB_HANDLES)
      work *= work_of_handle(static_cast<const atb_handle *>(list.data)[i]);
    else if (const auto &item = static_cast<const atb_value *>(list.data)[i]; is_list(item))
      return kTooMuch;
    else
      work *= work_of(item, pace);
  return std::min(work, kTooMuch);
}

uint64_t work_of(const atb_value &value, Pace pace) noexcept {
  switch (value.tag) {
  case ATB_HANDLE:
    return work_of_handle(value.handle);
  case ATB_OMITTED:
  case ATB_NONE:
  case ATB_BOOL:
    return 1;
  case ATB_INT:
    return work_of_integer(value.integer, pace);
  case ATB_FLOAT: // it may be a step or a scale, where a small one makes much work
  case ATB_COMPLEX:
    return pace == Pace::kByTensors ? 1 : kTooMuch;
  case ATB_STRING:
  case ATB_BYTES:
    return value.count <= kSmallBytes ? 1 : kTooMuch;
  case ATB_LIST:
  case ATB_INTS:
  case ATB_HANDLES:
    return work_of_list(value, pace);
  default:
    return kTooMuch;
  }
}

[[gnu::cold, gnu::noinline]] void learn_pace(Route &route) noexcept {
  const atb_function &function = *route.function;
  if (function.flags & ATB_IS_RUNTIME)
    route.pace = function.flags & ATB_IS_BOUNDED ? Pace::kByTensors : Pace::kUnbounded;
  else
    route.pace = pace_of_operator(function.name);
}

} // namespace

bool is_quick(Route &route, const atb_value *arguments) noexcept {
  Pace pace = route.pace.load(std::memory_order_relaxed);
  if (C10_UNLIKELY(pace == Pace::kUnknown))
    learn_pace(route);
  if (pace != Pace::kByTensors && pace != Pace::kByNumbers)
    return false;
  uint64_t work = 1;
  for (int i = 0; i < route.function->parameter_count && work <= kMostWork; i++)
    work *= arguments[i].tag == ATB_OMITTED ? 1 : work_of(arguments[i], pace);
  return work <= kMostWork;
}

} // namespace atb
