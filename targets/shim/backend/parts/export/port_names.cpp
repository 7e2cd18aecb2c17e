// Names the flattened inputs and outputs, from the trees in which Python passes them.
#include "../../functions/source.h"
#include "reading.h"

namespace atb::program {
namespace {

using runtime::Strings;

constexpr int kDeepestTree = 64;
constexpr size_t kLongestContext = 1 << 20;

// A dict's context lists its keys. A dataclass has that list inside another, and a named tuple has
// the name of its type. Any other container goes by position.
Strings keys_of(const Json &tree, const Json &module) {
  const Json &context = field_or_null(tree, "context");
  Json parsed = context.is_string()
                    ? Json::parse(text_of(context).substr(0, kLongestContext), nullptr, false)
                    : Json();
  const Json *keys =
      parsed.is_array() && !parsed.empty() && parsed[0].is_array() ? &parsed[0] : &parsed;
  if (context.is_string() && field(tree, "type") == "collections.namedtuple")
    keys = &field_or_null(
        field_or_null(field_or_null(module, "treespec_namedtuple_fields"), text_of(context)),
        "field_names");
  size_t count = items_of(field_or_null(tree, "children_spec")).size();
  Strings names;
  for (size_t i = 0; i < count; i++) {
    const Json *key = keys->is_array() && keys->size() == count ? &(*keys)[i] : nullptr;
    names.push_back(key && key->is_string()           ? text_of(*key)
                    : key && key->is_number_integer() ? key->dump()
                                                      : std::to_string(i));
  }
  return names;
}

void add_leaves(const Json &tree, const Json &module, const std::string &path, int depth,
                Strings &names) {
  if (depth > kDeepestTree)
    refuse_content("its inputs or outputs are nested more than ", kDeepestTree, " deep");
  if (field_or_null(tree, "type").is_null())
    return names.push_back(path);
  Strings keys = keys_of(tree, module);
  for (size_t i = 0; i < keys.size(); i++)
    add_leaves(field(tree, "children_spec")[i], module,
               clipped(path.empty() ? keys[i] : path + "." + keys[i]), depth + 1, names);
}

const Json &root_signature(const Json &module) {
  const auto &entries = items_of(field_or_null(module, "module_call_graph"));
  return field_or_null(entries.empty() ? module : entries[0], entries.empty() ? "" : "signature");
}

// The text is a version and then the tree.
Json tree_in(const Json &signature, const char *key) {
  Json both = parse_json(text_of(field(signature, key)));
  if (items_of(both).size() != 2)
    refuse_content("its '", key, "' has an unknown form");
  return std::move(both[1]);
}

} // namespace

Strings input_names(const Json &module) {
  const Json &signature = root_signature(module);
  if (signature.is_null())
    return {};
  Json tree = tree_in(signature, "in_spec");
  const auto &halves = items_of(field_or_null(tree, "children_spec"));
  if (halves.size() != 2)
    return {};
  const auto &positional = items_of(field_or_null(halves[0], "children_spec"));
  const auto &parameters = items_of(field_or_null(signature, "forward_arg_names"));
  Strings names;
  for (size_t i = 0; i < positional.size(); i++)
    add_leaves(positional[i], module,
               i < parameters.size() ? clipped(text_of(parameters[i])) : c10::str("args_", i), 0,
               names);
  add_leaves(halves[1], module, "", 0, names);
  return names;
}

Strings output_names(const Json &module) {
  const Json &signature = root_signature(module);
  Strings names;
  if (!signature.is_null())
    add_leaves(tree_in(signature, "out_spec"), module, "", 0, names);
  for (std::string &name : names)
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])))
      name.insert(0, name.empty() ? "output" : "output_");
  return names;
}

} // namespace atb::program
