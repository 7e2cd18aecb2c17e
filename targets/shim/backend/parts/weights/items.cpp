#include "rebuild.h"

namespace atb::weights {

void Loading::insert(const c10::impl::GenericDict &dict, const IValue &key, const IValue &value) {
  const auto &table =
      static_cast<const c10::detail::DictImpl *>(IValue(dict).internalToPointer())->dict;
  uint64_t before = table.bucket_count();
  dict.insert_or_assign(key, value);
  uint64_t added = table.bucket_count() - before;
  if (added <= 8 * table.size())
    return;
  if (added > slots_to_waste)
    refuse_content("a dict's keys are chosen to collide");
  slots_to_waste -= added;
}

const Tensor &Loading::walk(const Tensor &tensor) {
  if (tensor.nbytes() > bytes_to_walk)
    refuse_content("its sparse, quantized or converted tensors are far larger than the file");
  bytes_to_walk -= tensor.nbytes();
  return tensor;
}

Tensor Loading::bytes(const std::string &text) {
  Tensor tensor = runtime::byte_tensor(text);
  byte_strings.emplace(tensor.unsafeGetTensorImpl(), tensor);
  return tensor;
}

Items::Items(const IValue &sequence) : sequence_(sequence) {
  if (!sequence.isTuple() && !sequence.isList())
    refuse_content("a tuple is expected");
  items_ =
      sequence.isTuple() ? sequence.toTupleRef().elements().asArrayRef() : sequence.toListRef();
}

void Items::refuse(size_t index, const char *expected) {
  refuse_content("item ", index, " is not ", expected);
}

const IValue &Items::operator[](size_t index) const {
  if (index >= size())
    refuse(index, "there");
  return items_[index];
}

int64_t Items::integer(size_t index) const {
  if (!(*this)[index].isInt())
    refuse(index, "an integer");
  return items_[index].toInt();
}

double Items::real(size_t index) const {
  return (*this)[index].isDouble() ? items_[index].toDouble() : static_cast<double>(integer(index));
}

bool Items::flag(size_t index) const {
  if (index >= size() || items_[index].isNone())
    return false;
  return items_[index].isBool() ? items_[index].toBool() : integer(index) != 0;
}

const std::string &Items::text(size_t index) const {
  if (!(*this)[index].isString())
    refuse(index, "a string");
  return items_[index].toStringRef();
}

std::vector<int64_t> Items::sizes(size_t index) const {
  Items items((*this)[index]);
  std::vector<int64_t> sizes(items.size());
  for (size_t i = 0; i < sizes.size(); i++)
    sizes[i] = items.integer(i);
  return sizes;
}

at::ScalarType Items::dtype(size_t index) const {
  const std::string &name = text(index);
  auto dtype = runtime::dtype_named(name.substr(name.find('.') + 1));
  if (!dtype || c10::isQIntType(*dtype))
    refuse_content("libtorch " TORCH_VERSION " has no plain dtype ", name);
  return *dtype;
}

const Tensor &Items::tensor(size_t index) const {
  if (!(*this)[index].isTensor())
    refuse(index, "a tensor");
  return items_[index].toTensor();
}

const Tensor &Items::plain(size_t index) const {
  const Tensor &found = tensor(index);
  if (found.layout() != at::kStrided || found.is_quantized())
    refuse(index, "a plain tensor");
  return found;
}

// Python 2's bytes arrive as a string if they happen to be UTF-8.
std::string_view Items::bytes(size_t index, const Loading &loading) const {
  if ((*this)[index].isString())
    return text(index);
  const Tensor &found = tensor(index);
  if (!loading.byte_strings.count(found.unsafeGetTensorImpl()))
    refuse(index, "bytes");
  return {static_cast<const char *>(found.const_data_ptr()), found.nbytes()};
}

} // namespace atb::weights
