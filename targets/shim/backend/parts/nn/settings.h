// The plain arguments of a layer's constructor, kept under Python's names.
#pragma once

#include "../../core/convert.h"
#include "formatting.h"

namespace atb::nn {

struct Setting {
  enum Kind { kNone, kFlag, kInteger, kReal, kText, kSizes, kReals };

  explicit Setting(std::string_view name) : name(name) {}

  // As Python prints it.
  std::string spelled() const;

  std::string name;
  Kind kind = kNone;
  int64_t integer = 0;
  double real = 0;
  std::string text;
  std::vector<int64_t> sizes;
  std::vector<double> reals;
  bool bare = false; // a list that was given as one number, and prints so
};

class Settings {
public:
  // Keeps the arguments that are neither objects nor the device and dtype.
  void read_all(Call &call);

  // False for None, and for a name that the class does not have.
  bool has(std::string_view name) const;
  bool flag(std::string_view name) const;
  int64_t integer(std::string_view name) const;
  double real(std::string_view name) const;
  const std::string &text(std::string_view name) const;
  at::IntArrayRef sizes(std::string_view name) const;
  at::ArrayRef<double> reals(std::string_view name) const;
  Optional<int64_t> maybe_integer(std::string_view name) const;
  const Setting &setting(std::string_view name) const;

  // Each returns the settings, so that a layer can describe a child in one expression.
  Settings &set_flag(std::string_view name, bool flag);
  Settings &set_integer(std::string_view name, int64_t integer);
  Settings &set_real(std::string_view name, double real);
  Settings &set_text(std::string_view name, std::string_view text);
  Settings &set_sizes(std::string_view name, at::IntArrayRef sizes);
  Settings &set_like(std::string_view name, const Setting &other);

  // Repeats a list's one item, or fails unless it has that many. None stays as it is.
  void repeat(std::string_view name, size_t count);
  // The same, for a list that Python then prints whole.
  void repeat_as_tuple(std::string_view name, size_t count);

  // Fails unless the text is one of the choices, and returns its place among them.
  int64_t choice(std::string_view name, std::initializer_list<std::string_view> choices) const;
  int64_t positive(std::string_view name) const;
  int64_t count(std::string_view name) const;
  double probability(std::string_view name) const;

private:
  const Setting &of_kind(std::string_view name, Setting::Kind kind, const char *expected) const;
  Setting &place(std::string_view name, Setting::Kind kind);

  std::vector<Setting> all_;
};

} // namespace atb::nn
