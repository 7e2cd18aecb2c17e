#include "samples.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/jit_type.h>
#include <ATen/ops/empty.h>

#include <sstream>

namespace conformance {

using c10::TypeKind;

c10::TypePtr without_optional(const c10::TypePtr &type) {
  return type->kind() == TypeKind::OptionalType ? type->containedType(0) : type;
}

Sample Sampler::make(const c10::Argument &argument, bool flag) {
  Sample sample;
  do
    sample = make(argument, without_optional(argument.real_type()), flag);
  while (!sample.sent.isBool() && argument.default_value() &&
         spell(sample.received) == spell(*argument.default_value()));
  return sample;
}

Sample Sampler::make(const c10::Argument &argument, const c10::TypePtr &type, bool flag) {
  int64_t number = ++count_;
  switch (type->kind()) {
  case TypeKind::ListType:
    return make_list_of(argument, type->containedType(0), flag);
  case TypeKind::GeneratorType:
    return {number, at::make_generator<at::CPUGeneratorImpl>(number)};
  case TypeKind::StorageType: {
    at::Tensor tensor = at::empty({1});
    return {tensor, tensor.storage()};
  }
  case TypeKind::StreamObjType:
    return {c10::Device(c10::kCPU), c10::Stream(c10::Stream::DEFAULT, c10::Device(c10::kCPU))};
  default:
    c10::IValue value = make_plain(argument, type, flag);
    return {value, value};
  }
}

Sample Sampler::make_list_of(const c10::Argument &argument, const c10::TypePtr &element,
                             bool flag) {
  std::vector<c10::IValue> items;
  for (int i = 0; i < argument.N().value_or(3); i++)
    if (element->kind() == TypeKind::OptionalType && i == 1)
      items.emplace_back();
    else
      items.push_back(make(argument, without_optional(element), i ? i == 2 && !flag : flag).sent);
  return {make_list(items), make_list(items)};
}

c10::IValue Sampler::make_plain(const c10::Argument &argument, const c10::TypePtr &type,
                                bool flag) {
  // Neither fits in 32 bits.
  const int64_t integer = (count_ % 2 ? 1 : -1) * ((int64_t{1} << 53) + 2 * count_ + 1);
  const double real = static_cast<double>(count_) + 0.1;
  switch (type->kind()) {
  case TypeKind::TensorType:
    return at::empty({1});
  case TypeKind::BoolType:
  case TypeKind::SymBoolType:
    return flag;
  case TypeKind::IntType:
  case TypeKind::SymIntType:
    // libtorch registers its narrower integers as plain ones.
    return argument.name() == "reduction"      ? (count_ + variation_) % 3
           : argument.name() == "device_index" ? count_
                                               : integer;
  case TypeKind::FloatType:
    return real;
  case TypeKind::NumberType:
    switch ((count_ + variation_) % 3) {
    case 0:
      return integer;
    case 1:
      return real;
    default:
      return c10::complex<double>(real, -2 * real);
    }
  case TypeKind::StringType:
    return (plain_strings_ ? "name" : "\"é\\ ") + std::to_string(count_);
  case TypeKind::DeviceObjType:
    return c10::Device(variation_ % 2 ? c10::kCUDA : c10::kXPU,
                       static_cast<c10::DeviceIndex>(count_));
  case TypeKind::ScalarTypeType:
    return (count_ + variation_) % 12;
  case TypeKind::LayoutType:
  case TypeKind::MemoryFormatType:
  case TypeKind::QSchemeType:
    return (count_ + variation_) % 4;
  default:
    throw std::runtime_error("the argument check has no sample of " + type->str());
  }
}

std::string spell(const c10::IValue &value) {
  std::ostringstream text;
  text.precision(17);
  if (value.isNone() || (value.isTensor() && !value.toTensor().defined())) {
    text << "None";
  } else if (value.isTensor()) {
    text << "tensor@" << value.toTensor().unsafeGetTensorImpl();
  } else if (value.isStorage()) {
    text << "storage@" << value.toStorage().unsafeGetStorageImpl();
  } else if (value.isGenerator()) {
    text << "generator " << value.toGenerator().current_seed();
  } else if (value.isList()) {
    text << "[";
    for (const c10::IValue &item : value.toListRef())
      text << spell(item) << ",";
    text << "]";
  } else if (value.isString()) {
    const std::string &string = value.toStringRef(), prefix = "dimname::";
    text << "'" << string.substr(string.rfind(prefix, 0) == 0 ? prefix.size() : 0) << "'";
  } else if (value.isDouble()) {
    text << "float " << value.toDouble();
  } else if (value.isComplexDouble()) {
    text << "complex " << value.toComplexDouble();
  } else {
    text << value;
  }
  return text.str();
}

} // namespace conformance
