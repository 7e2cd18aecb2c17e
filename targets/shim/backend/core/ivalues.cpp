// Between the ABI's values and IValues, nested to any reasonable depth.
#include "boxed.h"
#include "script_object.h"
#include "wide_integers.h"

#include <atenbind/values.h>

#include <ATen/core/class_type.h>
#include <ATen/core/enum_type.h>
#include <ATen/core/jit_type.h>

namespace atb {
namespace {

constexpr int kDeepest = 64;

c10::IValue convert(const Any &any, const c10::TypePtr &type, int depth);

c10::TypePtr part_of(const c10::TypePtr &type, size_t index) {
  return type && index < type->containedTypes().size() ? type->containedTypes()[index] : nullptr;
}

std::vector<c10::IValue> convert_items(const Any &any, const c10::TypePtr &type, size_t period,
                                       int depth) {
  List list(*any.call, any.value);
  std::vector<c10::IValue> items;
  for (size_t i = 0; i < list.size(); i++)
    items.push_back(convert(list[i], part_of(type, period ? i % period : i), depth + 1));
  return items;
}

// The type of every `step`th item, if they agree.
c10::TypePtr common_type(const std::vector<c10::IValue> &items, size_t first, size_t step) {
  c10::TypePtr type =
      first < items.size() ? unshapedType(items[first].type()) : c10::AnyType::get();
  for (size_t i = first; i < items.size(); i += step)
    if (!items[i].type()->isSubtypeOf(*type))
      return c10::AnyType::get();
  return type;
}

// Schemas say SymInt or ScalarType where the value is an int.
c10::TypePtr stored_type(const c10::TypePtr &type) {
  return type->kind() == c10::TypeKind::SymIntType ? c10::IntType::get() : type;
}

c10::IValue convert_list(const Any &any, const c10::TypePtr &type, int depth) {
  auto items = convert_items(any, type, 1, depth);
  c10::impl::GenericList list(type ? stored_type(part_of(type, 0)) : common_type(items, 0, 1));
  for (auto &item : items)
    list.push_back(std::move(item));
  return list;
}

c10::IValue convert_tuple(const Any &any, const c10::TypePtr &type, int depth) {
  auto items = convert_items(any, type, 0, depth);
  if (type && items.size() != type->containedTypes().size())
    any.call->refuse(ATB_KIND_TYPE, "needs a " + type->annotation_str());
  auto tuple_type = type ? type->cast<c10::TupleType>() : nullptr;
  return tuple_type && tuple_type->name()
             ? c10::ivalue::Tuple::createNamed(std::move(items), tuple_type)
             : c10::ivalue::Tuple::create(std::move(items));
}

c10::IValue convert_dict(Any any, const c10::TypePtr &type, int depth) {
  if (any.value.tag != ATB_DICT || any.value.count % 2)
    any.call->refuse_type(any.value, "a dict");
  any.value.tag = ATB_LIST;
  auto items = convert_items(any, type, 2, depth);
  c10::impl::GenericDict dict(type ? part_of(type, 0) : common_type(items, 0, 2),
                              type ? part_of(type, 1) : common_type(items, 1, 2));
  for (size_t i = 0; i < items.size(); i += 2)
    dict.insert_or_assign(std::move(items[i]), std::move(items[i + 1]));
  return dict;
}

c10::IValue convert_handle(const Any &any) {
  const Slot &slot = any.call->borrow(any.value, "a tensor");
  if (dynamic_cast<ObjectOf<at::Generator> *>(slot.object.get()))
    return as<at::Generator>(any);
  if (dynamic_cast<ObjectOf<at::Storage> *>(slot.object.get()))
    return as<at::Storage>(any);
  if (dynamic_cast<ObjectOf<c10::Stream> *>(slot.object.get()))
    return as<c10::Stream>(any);
  if (dynamic_cast<ObjectOf<ScriptObject> *>(slot.object.get()))
    return as<ScriptObject>(any).value;
  return as<at::Tensor>(any);
}

// A member of a script's enum may also be given by its value, or else by its name.
c10::IValue convert_member(const Any &any, const c10::EnumTypePtr &type, int depth) {
  c10::IValue given = convert(any, nullptr, depth);
  if (given.isEnum() && *given.type() == *type)
    return given;
  for (bool by_name : {false, true})
    for (const auto &[name, value] : type->enumNamesValues())
      if (by_name ? given.isString() && given.toStringRef() == name
                  : given.type()->kind() == value.type()->kind() && given == value)
        return c10::IValue(c10::make_intrusive<c10::ivalue::EnumHolder>(type, name, value));
  any.call->refuse(ATB_KIND_VALUE, "is no member of " + type->annotation_str());
}

// What an empty list or a None inside one is, only the union's members can tell.
c10::IValue convert_union(const Any &any, const c10::TypePtr &type, int depth) {
  c10::IValue given = convert(any, nullptr, depth);
  if (given.type()->isSubtypeOf(*type))
    return given;
  for (const c10::TypePtr &member : type->containedTypes())
    try {
      return convert(any, member, depth);
    } catch (const std::runtime_error &) { // NOLINT(bugprone-empty-catch): the next may fit
    }
  any.call->refuse_type(any.value, ("a value of type " + type->annotation_str()).c_str());
}

c10::IValue infer(const Any &any, int depth) {
  if (is_none(any.value))
    return {};
  switch (any.value.tag) {
  case ATB_HANDLE:
  case ATB_OBJECT:
    return convert_handle(any);
  case ATB_DEVICE:
    return as<c10::Device>(any);
  case ATB_STRING:
    return as<std::string>(any);
  case ATB_TUPLE:
    return convert_tuple(any, nullptr, depth);
  case ATB_DICT:
    return convert_dict(any, nullptr, depth);
  default:
    return is_list(any.value) ? convert_list(any, nullptr, depth) : as<at::Scalar>(any);
  }
}

c10::IValue convert(const Any &any, const c10::TypePtr &type, int depth) {
  using c10::TypeKind;
  if (depth > kDeepest)
    any.call->refuse(ATB_KIND_VALUE, "is nested too deeply");
  switch (type ? type->kind() : TypeKind::AnyType) {
  case TypeKind::OptionalType:
    return is_none(any.value) ? c10::IValue() : convert(any, part_of(type, 0), depth);
  case TypeKind::ListType:
    return convert_list(any, type, depth);
  case TypeKind::TupleType:
    return convert_tuple(any, type, depth);
  case TypeKind::DictType:
    return convert_dict(any, type, depth);
  case TypeKind::UnionType:
    return convert_union(any, type, depth);
  case TypeKind::EnumType:
    return convert_member(any, type->expect<c10::EnumType>(), depth);
  case TypeKind::TensorType:
    return as<at::Tensor>(any);
  case TypeKind::BoolType:
  case TypeKind::SymBoolType:
    return as<bool>(any);
  case TypeKind::IntType:
  case TypeKind::SymIntType:
    return as<int64_t>(any);
  case TypeKind::FloatType:
  case TypeKind::SymFloatType:
    return as<double>(any);
  case TypeKind::ComplexType:
    return as<at::Scalar>(any).toComplexDouble();
  case TypeKind::NumberType:
    return as<at::Scalar>(any);
  case TypeKind::DeviceObjType:
    return as<c10::Device>(any);
  case TypeKind::ScalarTypeType:
    return as<at::ScalarType>(any);
  case TypeKind::LayoutType:
    return as<at::Layout>(any);
  case TypeKind::MemoryFormatType:
    return as<at::MemoryFormat>(any);
  default:
    c10::IValue value = infer(any, depth);
    if (!type || type->hasFreeVariables() || value.type()->isSubtypeOf(*type))
      return value;
    if (value.type()->annotation_str() == type->annotation_str())
      any.call->refuse(ATB_KIND_TYPE,
                       "is a " + type->annotation_str() + " of another loaded module");
    any.call->refuse_type(any.value, ("a value of type " + type->annotation_str()).c_str());
  }
}

void write_value(Call &call, atb_value &out, c10::IValue value, int depth);

void write_all(Call &call, atb_value &out, int64_t tag, at::ArrayRef<c10::IValue> values,
               int depth) {
  atb_value *items = write_items(out, tag, values.size());
  for (size_t i = 0; i < values.size(); i++)
    write_value(call, items[i], values[i], depth + 1);
}

// An operator's schema tells its caller what a handle is. The runtime's results are untyped, and
// there a plain handle means a tensor.
template <class T> void write_object(Call &call, atb_value &out, T object, int64_t which) {
  bool is_typed = !(call.function().flags & ATB_IS_RUNTIME) && which != ATB_OBJECT_SCRIPT;
  write(call, out, std::move(object));
  if (!is_typed)
    out = atb_make_value(ATB_OBJECT, out.integer, which);
}

void write_value(Call &call, atb_value &out, c10::IValue value, int depth) {
  if (depth > kDeepest)
    fail(ATB_KIND_VALUE, "a result is nested too deeply, or holds itself");
  if (value.isNone()) {
    out = atb_none_value();
  } else if (value.isTensor()) {
    write(call, out, std::move(value).toTensor());
  } else if (value.isScalar() || wide_integer(value)) {
    write(call, out, value.toScalar());
  } else if (value.isString()) {
    write(call, out, value.toStringRef());
  } else if (value.isDevice()) {
    write(call, out, value.toDevice());
  } else if (value.isGenerator()) {
    write_object(call, out, std::move(value).toGenerator(), ATB_OBJECT_GENERATOR);
  } else if (value.isStorage()) {
    write_object(call, out, std::move(value).toStorage(), ATB_OBJECT_STORAGE);
  } else if (value.isStream()) {
    write_object(call, out, std::move(value).toStream(), ATB_OBJECT_STREAM);
  } else if (value.isList()) {
    write_all(call, out, ATB_LIST, value.toListRef(), depth);
  } else if (value.isTuple()) {
    write_all(call, out, ATB_TUPLE, value.toTupleRef().elements().asArrayRef(), depth);
  } else if (value.isGenericDict()) {
    std::vector<c10::IValue> flat;
    for (const auto &entry : value.toGenericDict())
      flat.insert(flat.end(), {entry.key(), entry.value()});
    write_all(call, out, ATB_DICT, flat, depth);
  } else if (value.isFuture()) {
    value.toFuture()->waitAndThrow();
    write_value(call, out, value.toFuture()->value(), depth + 1);
  } else if (value.isAwait()) {
    write_value(call, out, value.toAwait()->wait(), depth + 1);
  } else {
    write_object(call, out, ScriptObject{std::move(value)}, ATB_OBJECT_SCRIPT);
  }
}

} // namespace

c10::IValue to_ivalue(const Any &any, const c10::TypePtr &type) {
  return convert(any, type, 0);
}

c10::IValue read(Call &call, const atb_value &value, As<c10::IValue>) {
  return convert({&call, value}, nullptr, 0);
}

void write(Call &call, atb_value &out, c10::IValue &&value) {
  write_value(call, out, std::move(value), 0);
}

} // namespace atb
