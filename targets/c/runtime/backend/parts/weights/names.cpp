// Dotted names for the tensors of a nested value.
#include "formats.h"
#include "values.h"

#include <set>

namespace atb::weights {
namespace {

constexpr size_t kMostNameBytes = 256 << 20;

// A whole pickled module gets the names of its state_dict.
bool is_left_out_of_names(const std::string &attribute) {
  return attribute == "_parameters" || attribute == "_buffers" || attribute == "_modules";
}

class Namer {
public:
  explicit Namer(const Loading &loading) : loading_(loading) {}
  Dict<std::string, Tensor> found;

  void visit(const IValue &value) {
    if (value.isTensor()) {
      add(value.toTensor());
    } else if (value.isList() || value.isTuple()) {
      Items items(value);
      for (size_t i = 0; i < items.size(); i++)
        visit_under(std::to_string(i), items[i]);
    } else if (value.isGenericDict()) {
      bool is_object = value.toGenericDict().contains(kClassKey);
      for (const auto &entry : value.toGenericDict())
        if (std::string key = spell_key(entry.key()); is_object && is_left_out_of_names(key))
          visit(entry.value());
        else
          visit_under(key, entry.value());
    }
  }

private:
  void visit_under(const std::string &key, const IValue &value) {
    size_t length = path_.size();
    path_.append(".").append(key);
    visit(value);
    path_.resize(length);
  }

  void add(const Tensor &tensor) {
    if (loading_.byte_strings.count(tensor.unsafeGetTensorImpl()))
      return;
    std::string name = path_.empty() ? "tensor" : path_.substr(1);
    if ((name_bytes_ += name.size()) > kMostNameBytes)
      refuse_content("its tensors' names have more than ", kMostNameBytes >> 20,
                     " MB, which is the limit");
    if (!names_.insert(name).second)
      refuse_content("two tensors would have the name '", name,
                     "'; load_checkpoint keeps them apart");
    found.emplace_back(std::move(name), tensor.requires_grad() ? tensor.detach() : tensor);
  }

  const Loading &loading_;
  std::string path_;
  std::set<std::string> names_;
  size_t name_bytes_ = 0;
};

} // namespace

std::string spell_key(const IValue &key) {
  if (key.isString())
    return key.toStringRef();
  if (key.isTuple() || key.isList()) {
    Items items(key);
    std::string text = "(";
    for (size_t i = 0; i < items.size(); i++)
      text += (i ? ", " : "") + spell_key(items[i]);
    return text + ")";
  }
  if (key.isInt())
    return std::to_string(key.toInt());
  return key.isTensor() || key.isGenericDict() ? "?" : c10::str(key);
}

Dict<std::string, Tensor> name_tensors(const IValue &value, const Loading &loading) {
  Namer namer(loading);
  namer.visit(value);
  return std::move(namer.found);
}

} // namespace atb::weights
