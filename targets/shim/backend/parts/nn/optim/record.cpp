#include "record.h"

#include <cmath>
#include <cstdio>

namespace atb::optim {
namespace {

std::string describe(const IValue &value) {
  if (value.isNone())
    return "absent";
  if (value.isBool())
    return value.toBool() ? "true" : "false";
  if (value.isInt())
    return std::to_string(value.toInt());
  if (value.isDouble()) {
    char digits[32];
    return {digits,
            static_cast<size_t>(snprintf(digits, sizeof digits, "%.15g", value.toDouble()))};
  }
  if (value.isString())
    return join("\"", value.toStringRef(), "\"");
  if (value.isTensor())
    return value.toTensor().defined() ? c10::str("a tensor of shape ", value.toTensor().sizes())
                                      : "absent";
  if (!is_sequence(value))
    return value.isGenericDict() ? "a dict" : "a value of another type";
  at::ArrayRef<IValue> items = to_items(value, "");
  if (items.size() > 4)
    return join("a list of ", std::to_string(items.size()));
  std::string text;
  for (const IValue &item : items)
    text += join(text.empty() ? "" : ", ", describe(item));
  return join("[", text, "]");
}

} // namespace

Record::Record(const IValue &dict, Name what) {
  require(dict.isGenericDict(), what, "a dict", dict);
  for (const auto &entry : dict.toGenericDict()) {
    require(entry.key().isString(), join("each key of ", what), "a string", entry.key());
    entries_.emplace_back(entry.key().toStringRef(), entry.value());
  }
}

const IValue *Record::find(Name name) const {
  for (const Entry &entry : entries_)
    if (entry.first == name)
      return &entry.second;
  return nullptr;
}

const IValue &Record::at(Name name) const {
  const IValue *value = find(name);
  if (!value)
    refuse(name, "is missing");
  return *value;
}

Record &Record::set(Name name, IValue value) {
  if (const IValue *old = find(name))
    *const_cast<IValue *>(old) = std::move(value);
  else
    entries_.emplace_back(name, std::move(value));
  return *this;
}

double Record::number(Name name) const {
  return to_number(at(name), name);
}

Numbers Record::numbers(Name name) const {
  return to_numbers(at(name), name);
}

bool Record::flag(Name name) const {
  const IValue *value = find(name);
  return value && value->isBool() && value->toBool();
}

std::string Record::text(Name name) const {
  const IValue &value = at(name);
  require(value.isNone() || value.isString(), name, "a string", value);
  return value.isNone() ? "" : value.toStringRef();
}

IValue Record::to_dict() const {
  c10::impl::GenericDict dict(c10::StringType::get(), c10::AnyType::get());
  for (const Entry &entry : entries_)
    dict.insert_or_assign(IValue(entry.first), IValue(entry.second));
  return dict;
}

void refuse(Name what, Name problem, atb_error_kind kind) {
  fail(kind, join(what, " ", problem));
}

void require(bool holds, Name what, Name expected, const IValue &value) {
  if (!holds)
    refuse(what, join("must be ", expected, ", but is ") + describe(value));
}

std::string join(Name left, Name middle, Name right) {
  return std::string(left).append(middle).append(right);
}

std::string item_name(Name list, size_t index) {
  return join(list, "[", std::to_string(index)) + "]";
}

bool is_sequence(const IValue &value) {
  return value.isList() || value.isTuple();
}

at::ArrayRef<IValue> to_items(const IValue &value, Name what) {
  require(is_sequence(value), what, "a list", value);
  return value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef();
}

// Python lets a learning rate be a tensor.
double to_number(const IValue &value, Name what) {
  if (value.isDouble())
    return value.toDouble();
  if (value.isInt())
    return static_cast<double>(value.toInt());
  require(value.isTensor() && value.toTensor().numel() == 1, what, "a number", value);
  return value.toTensor().item().toDouble();
}

int64_t to_integer(const IValue &value, Name what) {
  constexpr double kLargestExact = 0x1p53;
  double number = to_number(value, what);
  require(number == std::floor(number) && std::abs(number) <= kLargestExact, what,
          "a whole number of at most 15 digits", value);
  return static_cast<int64_t>(number);
}

Numbers to_numbers(const IValue &value, Name what) {
  Numbers numbers;
  for (const IValue &item : to_items(value, what))
    numbers.push_back(to_number(item, what));
  return numbers;
}

IValue list_of(at::ArrayRef<IValue> items) {
  c10::impl::GenericList list(c10::AnyType::get());
  for (const IValue &item : items)
    list.push_back(item);
  return list;
}

IValue list_of_numbers(const Numbers &numbers) {
  return list_of(std::vector<IValue>(numbers.begin(), numbers.end()));
}

IValue tuple_of(std::vector<IValue> items) {
  return c10::ivalue::Tuple::create(std::move(items));
}

c10::impl::GenericDict new_numbered_dict() {
  return c10::impl::GenericDict(c10::IntType::get(), c10::AnyType::get());
}

} // namespace atb::optim
