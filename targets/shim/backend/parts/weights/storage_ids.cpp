#include "storage_ids.h"

#include "literals.h"

namespace atb::weights {
namespace {

constexpr std::pair<const char *, at::ScalarType> kStorageClasses[] = {
    {"Float", at::kFloat},
    {"Double", at::kDouble},
    {"Half", at::kHalf},
    {"BFloat16", at::kBFloat16},
    {"Long", at::kLong},
    {"Int", at::kInt},
    {"Short", at::kShort},
    {"Char", at::kChar},
    {"Byte", at::kByte},
    {"Bool", at::kBool},
    {"ComplexFloat", at::kComplexFloat},
    {"ComplexDouble", at::kComplexDouble},
    {"QInt8", at::kQInt8},
    {"QUInt8", at::kQUInt8},
    {"QInt32", at::kQInt32},
    {"Untyped", at::kByte},
    {"_Untyped", at::kByte}};

constexpr size_t kLongestId = 1024;

const Node &id_item(const Node &tuple, size_t index, Node::Kind kind) {
  if (index >= tuple.items().size() || tuple.items()[index]->kind != kind ||
      tuple.items()[index]->text().size() > kLongestId || tuple.items()[index]->integer() < 0)
    refuse_content("a storage's description is malformed");
  return *tuple.items()[index];
}

// Protocol 0 has only the tuple's text: ('storage', <class 'torch.FloatStorage'>, '0', 'cpu', 6).
Optional<StorageId> parse_written_id(const std::string &text) {
  if (text.compare(0, 10, "('storage'") != 0 || text.size() > kLongestId)
    return {};
  std::vector<std::string> pieces(1);
  for (char letter : text)
    if (letter == '\'')
      pieces.emplace_back();
    else
      pieces.back() += letter;
  int64_t count = 0;
  if (pieces.size() != 9 || pieces[8].size() < 3 ||
      !parse_integer(pieces[8].substr(2, pieces[8].find_first_of(",)", 2) - 2), count) || count < 0)
    refuse_content("a storage's description is malformed");
  return StorageId{pieces[5], dtype_of_class(pieces[3]), count};
}

} // namespace

// The items are "storage", its class, its key, its device, its length, and perhaps a view.
Optional<StorageId> parse_storage_id(const Node &id) {
  if (id.kind == Node::kString)
    return parse_written_id(id.text());
  if (id.kind != Node::kTuple || id.items().empty() || id.items()[0]->text() != "storage")
    return {};
  StorageId parsed{id_item(id, 2, Node::kString).text(),
                   dtype_of_class(id_item(id, 1, Node::kName).text()),
                   id_item(id, 4, Node::kInteger).integer()};
  if (id.items().size() > 5 && id.items()[5]->kind == Node::kTuple) {
    parsed.view_offset = id_item(*id.items()[5], 1, Node::kInteger).integer();
    parsed.view_count = id_item(*id.items()[5], 2, Node::kInteger).integer();
  }
  return parsed;
}

at::ScalarType dtype_of_class(const std::string &name) {
  std::string last = name.substr(name.rfind('.') + 1);
  for (const auto &[stem, dtype] : kStorageClasses)
    if (last == stem + std::string("Storage") || last == stem + std::string("Tensor"))
      return c10::toUnderlying(dtype);
  refuse_content("a storage of the class ", name, " cannot be read");
}

const char *storage_class_of(at::ScalarType dtype) {
  for (const auto &[stem, known] : kStorageClasses)
    if (dtype == known)
      return stem;
  return nullptr;
}

} // namespace atb::weights
