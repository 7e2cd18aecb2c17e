// Named values in order, as a Python dict holds them. A group's options, a parameter's state and a
// scheduler's fields are each kept as one, so that their layout in a checkpoint needs no table.
#pragma once

#include "../../../core/errors.h"

#include <ATen/core/ivalue.h>

#include <string_view>

namespace atb::optim {

using at::Tensor;
using c10::IValue;
using Name = std::string_view;
using Numbers = std::vector<double>;

// A list in a record is replaced, never changed. So a copy of a record is a snapshot of it.
class Record {
public:
  using Entry = std::pair<std::string, IValue>;

  Record() = default;
  // `what` names the dict in errors.
  Record(const IValue &dict, Name what);

  const IValue *find(Name name) const;
  const IValue &at(Name name) const;
  Record &set(Name name, IValue value);

  double number(Name name) const;
  Numbers numbers(Name name) const;
  // One that is None or absent is false.
  bool flag(Name name) const;
  // One that is None is empty.
  std::string text(Name name) const;

  const std::vector<Entry> &entries() const { return entries_; }
  IValue to_dict() const;

private:
  std::vector<Entry> entries_;
};

// Throws "`what` `problem`".
[[noreturn]] void refuse(Name what, Name problem, atb_error_kind kind = ATB_KIND_VALUE);
// Throws "`what` must be `expected`, but is `value`" unless the condition holds.
void require(bool holds, Name what, Name expected, const IValue &value);

std::string join(Name left, Name middle, Name right = {});
std::string item_name(Name list, size_t index);

bool is_sequence(const IValue &value);
at::ArrayRef<IValue> to_items(const IValue &value, Name what);
double to_number(const IValue &value, Name what);
int64_t to_integer(const IValue &value, Name what);
Numbers to_numbers(const IValue &value, Name what);

IValue list_of(at::ArrayRef<IValue> items);
IValue list_of_numbers(const Numbers &numbers);
IValue tuple_of(std::vector<IValue> items);
c10::impl::GenericDict new_numbered_dict();

} // namespace atb::optim
