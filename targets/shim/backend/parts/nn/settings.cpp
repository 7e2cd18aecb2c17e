#include "settings.h"

#include <cstring>

namespace atb::nn {
namespace {

void read_numbers(const Any &any, Setting &setting) {
  List list(*any.call, any.value);
  int64_t first = list.size() ? list[0].value.tag : int64_t{ATB_INT};
  if (first != ATB_INT && first != ATB_FLOAT)
    return;
  setting.kind = Setting::kSizes;
  setting.bare = list.size() == 1;
  for (size_t i = 0; i < list.size(); i++) {
    setting.reals.push_back(as<double>(list[i]));
    if (list[i].value.tag == ATB_INT)
      setting.sizes.push_back(as<int64_t>(list[i]));
    else
      setting.kind = Setting::kReals;
  }
}

} // namespace

std::string Setting::spelled() const {
  switch (kind) {
  case kNone:
    return "None";
  case kFlag:
    return integer ? "True" : "False";
  case kInteger:
    return format_text({integer});
  case kReal:
    return format_text({real});
  case kText:
    return text;
  default:
    break;
  }
  auto item = [&](size_t i) {
    return kind == kSizes ? format_text({sizes[i]}) : format_text({reals[i]});
  };
  if (bare)
    return item(0);
  std::string items;
  for (size_t i = 0; i < reals.size(); i++)
    items += format_text({i ? ", " : "", item(i)});
  return format_text({"(", items, reals.size() == 1 ? ",)" : ")"});
}

void Settings::read_all(Call &call) {
  const char *names = call.function().parameters;
  for (int i = 0; i < call.function().parameter_count; i++) {
    std::string_view name(names, strcspn(names, " "));
    names += name.size() + 1;
    Any any{&call, call.argument(i)};
    if (name == "device" || name == "dtype")
      continue;
    if (any.value.tag == ATB_BOOL)
      set_flag(name, as<bool>(any));
    else if (any.value.tag == ATB_INT)
      set_integer(name, as<int64_t>(any));
    else if (any.value.tag == ATB_FLOAT)
      set_real(name, as<double>(any));
    else if (any.value.tag == ATB_STRING)
      set_text(name, as<std::string>(any));
    else if (is_list(any.value))
      read_numbers(any, place(name, Setting::kNone));
  }
}

[[gnu::noinline]] const Setting &Settings::setting(std::string_view name) const {
  static const Setting &none = *new Setting(""); // other threads may outlive static destructors
  for (const Setting &each : all_)
    if (each.name == name)
      return each;
  return none;
}

[[gnu::noinline]] const Setting &Settings::of_kind(std::string_view name, Setting::Kind kind,
                                                   const char *expected) const {
  const Setting &found = setting(name);
  bool widens = (kind == Setting::kReal && found.kind == Setting::kInteger) ||
                (kind == Setting::kReals && found.kind == Setting::kSizes);
  if (found.kind != kind && !widens)
    fail(ATB_KIND_TYPE, format_text({"argument '", name, "' needs ", expected}));
  return found;
}

bool Settings::has(std::string_view name) const {
  return setting(name).kind != Setting::kNone;
}

bool Settings::flag(std::string_view name) const {
  return of_kind(name, Setting::kFlag, "a bool").integer;
}

int64_t Settings::integer(std::string_view name) const {
  return of_kind(name, Setting::kInteger, "an integer").integer;
}

double Settings::real(std::string_view name) const {
  return of_kind(name, Setting::kReal, "a number").real;
}

const std::string &Settings::text(std::string_view name) const {
  return of_kind(name, Setting::kText, "a string").text;
}

at::IntArrayRef Settings::sizes(std::string_view name) const {
  return of_kind(name, Setting::kSizes, "a list of integers").sizes;
}

at::ArrayRef<double> Settings::reals(std::string_view name) const {
  return of_kind(name, Setting::kReals, "a list of numbers").reals;
}

Optional<int64_t> Settings::maybe_integer(std::string_view name) const {
  return has(name) ? integer(name) : Optional<int64_t>();
}

[[gnu::noinline]] Setting &Settings::place(std::string_view name, Setting::Kind kind) {
  size_t index = 0;
  while (index < all_.size() && all_[index].name != name)
    index++;
  if (index == all_.size())
    all_.emplace_back(name);
  all_[index].kind = kind;
  return all_[index];
}

Settings &Settings::set_flag(std::string_view name, bool flag) {
  place(name, Setting::kFlag).integer = flag;
  return *this;
}

Settings &Settings::set_integer(std::string_view name, int64_t integer) {
  Setting &made = place(name, Setting::kInteger);
  made.integer = integer;
  made.real = static_cast<double>(integer);
  return *this;
}

Settings &Settings::set_real(std::string_view name, double real) {
  place(name, Setting::kReal).real = real;
  return *this;
}

[[gnu::noinline]] Settings &Settings::set_text(std::string_view name, std::string_view text) {
  place(name, Setting::kText).text = text;
  return *this;
}

[[gnu::noinline]] Settings &Settings::set_sizes(std::string_view name, at::IntArrayRef sizes) {
  Setting &made = place(name, Setting::kSizes);
  made.sizes = sizes.vec();
  made.reals.assign(sizes.begin(), sizes.end());
  made.bare = false;
  return *this;
}

[[gnu::noinline]] Settings &Settings::set_like(std::string_view name, const Setting &other) {
  Setting copy = other; // which may be one of these, and move
  copy.name = name;
  place(name, other.kind) = std::move(copy);
  return *this;
}

[[gnu::noinline]] void Settings::repeat(std::string_view name, size_t count) {
  if (!has(name))
    return;
  size_t given = reals(name).size();
  if (given != 1 && given != count)
    reject({"argument '", name, "' needs ", count == 1 ? "" : "1 or ", count,
            count == 1 ? " item, not " : " items, not ", given});
  Setting &list = place(name, setting(name).kind);
  list.reals.resize(count, double{list.reals[0]});
  if (list.kind == Setting::kSizes)
    list.sizes.resize(count, int64_t{list.sizes[0]});
}

void Settings::repeat_as_tuple(std::string_view name, size_t count) {
  repeat(name, count);
  place(name, setting(name).kind).bare = false;
}

[[gnu::noinline]] int64_t Settings::choice(std::string_view name,
                                           std::initializer_list<std::string_view> choices) const {
  const std::string &given = text(name);
  for (const std::string_view &each : choices)
    if (each == given)
      return &each - choices.begin();
  std::string listed;
  for (const std::string_view &each : choices)
    listed += format_text({listed.empty()               ? ""
                           : &each + 1 == choices.end() ? " or "
                                                        : ", ",
                           "\"", each, "\""});
  reject({"argument '", name, "' must be ", listed, ", not \"", given, "\""});
}

[[gnu::noinline]] int64_t Settings::positive(std::string_view name) const {
  if (integer(name) <= 0)
    reject({"argument '", name, "' must be positive, not ", integer(name)});
  return count(name);
}

// The bound keeps the small multiples that layers take of a size from overflowing.
[[gnu::noinline]] int64_t Settings::count(std::string_view name) const {
  int64_t given = integer(name);
  if (given < 0 || given > INT64_MAX / 8)
    reject({"argument '", name, "' is ", given,
            given < 0 ? ", which is negative" : ", which is too large"});
  return given;
}

[[gnu::noinline]] double Settings::probability(std::string_view name) const {
  double given = real(name);
  if (!(given >= 0 && given <= 1))
    reject({"argument '", name, "' must be between 0 and 1, not ", given});
  return given;
}

} // namespace atb::nn
