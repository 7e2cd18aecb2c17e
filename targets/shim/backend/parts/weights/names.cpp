// Dotted names for the tensors of a nested value.
#include "formats.h"
#include "values.h"

#include <set>

namespace atb::weights {
namespace {

constexpr size_t kMostNameBytes = 256 << 20;

IValue attribute_of(const c10::impl::GenericDict &object, const char *name) {
  auto found = object.find(name);
  return found == object.end() ? IValue() : found->value();
}

bool is_module(const c10::impl::GenericDict &dict) {
  return dict.contains(kClassKey) && attribute_of(dict, "_parameters").isGenericDict() &&
         attribute_of(dict, "_buffers").isGenericDict();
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
        if (!items[i].isScalar())
          visit_under(std::to_string(i), items[i]);
    } else if (value.isGenericDict() && is_module(value.toGenericDict())) {
      visit_module(value.toGenericDict());
    } else if (value.isGenericDict()) {
      for (const auto &entry : value.toGenericDict())
        visit_under(spell_key(entry.key()), entry.value());
    }
  }

private:
  // A whole pickled module gives its state_dict.
  void visit_module(const c10::impl::GenericDict &module) {
    std::set<std::string> unsaved;
    if (IValue names = attribute_of(module, "_non_persistent_buffers_set"); names.isList())
      for (const IValue &name : names.toListRef())
        unsaved.insert(spell_key(name));
    visit(attribute_of(module, "_parameters"));
    for (const auto &buffer : attribute_of(module, "_buffers").toGenericDict())
      if (std::string name = spell_key(buffer.key()); !unsaved.count(name))
        visit_under(name, buffer.value());
    visit(attribute_of(module, "_modules"));
  }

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
