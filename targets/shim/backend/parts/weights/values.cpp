#include "values.h"

#include "../../core/wide_integers.h"
#include "formats.h"
#include "literals.h"

#include <charconv>
#include <cmath>

namespace atb::weights {
namespace {

using c10::impl::GenericDict;
using c10::impl::GenericList;

constexpr int kDeepestValue = 64;   // as much as a host is given
constexpr int kLevelsOfATensor = 8; // that its description may add, and which a host never sees

// A host gets a copy of a shared value wherever it occurs, so a few bytes could ask for terabytes.
// These are in bytes, and roughly what the copies cost.
constexpr uint64_t kValueCost = 32, kAllowance = 64 << 20, kAllowancePerByte = 64;

bool is_one_of(const std::string &name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// The keys that libtorch's dicts cannot hold, or that no host would find again, become text.
IValue as_key(const IValue &key) {
  bool is_usable = key.isString() || key.isInt() || key.isBool() ||
                   (key.isDouble() && !std::isnan(key.toDouble()));
  return is_usable ? key : spell_key(key);
}

void merge(Loading &loading, const GenericDict &into, const IValue &more) {
  if (more.isGenericDict())
    for (const auto &entry : more.toGenericDict())
      loading.insert(into, entry.key(), entry.value());
}

struct Parts {
  IValue keywords, appended, entries;
};

// They start from another dict, or in Python 2 from a list of pairs.
IValue rebuild_dict(Loading &loading, const Items &arguments, const IValue &entries) {
  if (!arguments.size() && entries.isGenericDict())
    return entries;
  GenericDict dict = new_dict();
  if (arguments.size() && arguments[0].isList())
    for (const IValue &pair : arguments[0].toListRef())
      loading.insert(dict, as_key(Items(pair)[0]), Items(pair)[1]);
  else if (arguments.size())
    merge(loading, dict, arguments[0]);
  merge(loading, dict, entries);
  return dict;
}

Optional<IValue> rebuild_builtin(const Recipe &recipe, const Parts &parts) {
  const std::string &maker = recipe.maker;
  const Items &given = recipe.arguments;
  if (is_one_of(maker,
                {"collections.OrderedDict", "collections.defaultdict", "collections.Counter"}))
    return rebuild_dict(recipe.loading, given, parts.entries);
  if (is_one_of(maker, {"builtins.bytes", "builtins.bytearray"}))
    return !given.size()         ? recipe.loading.bytes("")
           : given[0].isString() ? recipe.loading.bytes(to_latin1(given.text(0)))
                                 : given.plain(0);
  if (maker == "builtins.complex")
    return IValue(c10::complex<double>(given.real(0), given.real(1)));
  if (is_one_of(maker, {"builtins.set", "builtins.frozenset", "torch.Size",
                        "torch.serialization._get_layout", "torch.jit._pickle.restore_type_tag",
                        "torch.jit._pickle.build_intlist", "torch.jit._pickle.build_doublelist",
                        "torch.jit._pickle.build_boollist", "torch.jit._pickle.build_tensorlist"}))
    return given.size() ? given[0] : GenericList(c10::AnyType::get());
  return {};
}

// A class with slots has two dicts for its state, of which the first may be None.
bool is_slot_state(const IValue &state) {
  if (!state.isTuple())
    return false;
  Items both(state);
  return both.size() == 2 && (both[0].isNone() || both[0].isGenericDict()) &&
         both[1].isGenericDict();
}

IValue describe_object(const Recipe &recipe, const IValue &arguments, const Parts &parts) {
  GenericDict object = new_dict();
  object.insert(kClassKey, recipe.maker);
  if (recipe.arguments.size())
    object.insert("__args__", arguments);
  if (!parts.keywords.isNone())
    object.insert("__kwargs__", parts.keywords);
  if (!parts.appended.isNone())
    object.insert("__items__", parts.appended);
  if (is_slot_state(recipe.state))
    for (const IValue &half : recipe.state.toTupleRef().elements())
      merge(recipe.loading, object, half);
  else if (!recipe.state.isNone() && !recipe.state.isGenericDict())
    object.insert("__state__", recipe.state);
  merge(recipe.loading, object, recipe.state);
  merge(recipe.loading, object, parts.entries);
  return object;
}

class Converter {
public:
  Converter(const Pickle &pickle, Loading &loading, const Resolve &resolve)
      : loading_(loading), resolve_(resolve),
        allowance_(kAllowance + kAllowancePerByte * pickle.size) {}

  IValue convert(Node *node, int depth) {
    if (!node)
      return {};
    if (!node->is_shared)
      return convert_anew(*node, depth);
    // A reference to a value from inside it finds None: a child's parent, say.
    auto [place, is_new] = shared_.try_emplace(node);
    Shared &shared = place->second;
    if (!is_new) {
      charge(shared.cost, depth + shared.height);
      return shared.value;
    }
    uint64_t spent_before = spent_;
    int deepest_before = std::exchange(deepest_, depth);
    IValue value = convert_anew(*node, depth);
    shared = {value, spent_ - spent_before, deepest_ - depth};
    deepest_ = std::max(deepest_, deepest_before);
    return value;
  }

  // After an error, the way to the value that caused it.
  std::string place() const {
    std::string names;
    for (const IValue &key : trail_)
      names += (names.empty() ? "" : ".") + spell_key(key);
    return names.empty() ? "" : "at '" + as_utf8(names.substr(0, 300)) + "': ";
  }

private:
  struct Shared {
    IValue value;
    uint64_t cost = kValueCost;
    int height = 0;
  };

  void charge(uint64_t cost, int depth) {
    if (depth > kDeepestValue + (in_arguments_ ? kLevelsOfATensor : 0))
      refuse_content("values are nested more than ", kDeepestValue, " deep, which is the limit");
    if ((spent_ += cost) > allowance_)
      refuse_content("its shared values expand to more than ", allowance_ >> 20,
                     " MB, which is the limit for a pickle of its size");
    deepest_ = std::max(deepest_, depth);
  }

  IValue convert_anew(Node &node, int depth) {
    charge(kValueCost + node.text().size(), depth);
    switch (node.kind) {
    case Node::kBool:
      return node.integer() != 0;
    case Node::kInteger:
      return node.integer();
    case Node::kFloat:
      return node.real();
    case Node::kDigits:
      return integer_value(node.text());
    case Node::kString:
    case Node::kName:
      return node.text();
    case Node::kBytes:
      return loading_.bytes(std::exchange(node.value.body->text, {}));
    case Node::kList:
      return convert_list(node, depth);
    case Node::kTuple:
      return c10::ivalue::Tuple::create(convert_list(node, depth).vec());
    case Node::kDict:
      return convert_dict(node, depth);
    case Node::kPersistent:
      return resolve_(*node.items()[0]);
    case Node::kObject:
      return convert_object(node, depth);
    default:
      return {};
    }
  }

  IValue convert_at(IValue key, Node *node, int depth) {
    trail_.push_back(std::move(key));
    IValue value = convert(node, depth + 1);
    trail_.pop_back();
    return value;
  }

  GenericList convert_list(const Node &node, int depth) {
    GenericList list(c10::AnyType::get());
    list.reserve(node.items().size());
    for (Node *item : node.items())
      list.push_back(in_arguments_ ? convert(item, depth + 1)
                                   : convert_at(static_cast<int64_t>(list.size()), item, depth));
    return list;
  }

  // A tensor as a key, as in a whole optimiser, has no name but its position.
  IValue convert_dict(const Node &node, int depth) {
    GenericDict dict = new_dict();
    for (size_t i = 0; i < node.items().size(); i += 2) {
      IValue key = convert(node.items()[i], depth + 1);
      key = key.isTensor() || key.isGenericDict() ? "#" + std::to_string(i / 2) : as_key(key);
      loading_.insert(dict, key, convert_at(key, node.items()[i + 1], depth));
    }
    return dict;
  }

  // The bytes of an array are the bulk of a pickle, so their text is not kept longer than needed.
  Optional<IValue> encoded_bytes(const Node &object, int depth) {
    const Node &arguments = *object.items()[Node::kArguments];
    if (object.items()[Node::kMaker]->text() != "_codecs.encode" || arguments.items().size() != 2 ||
        arguments.items()[0]->kind != Node::kString || arguments.items()[1]->text() != "latin1")
      return {};
    Node &text = *arguments.items()[0];
    charge(text.text().size(), depth);
    std::string bytes = to_latin1(text.text());
    if (!text.is_shared && !arguments.is_shared)
      std::string().swap(text.value.body->text);
    return IValue(loading_.bytes(bytes));
  }

  IValue convert_object(const Node &object, int depth) {
    if (auto bytes = encoded_bytes(object, depth))
      return *bytes;
    // The entries of a dict become the object's own, so it adds no level.
    auto part = [&](Node::Part which, bool is_merged = false) {
      Node *node = object.items()[which];
      return convert(node, depth + !(is_merged && node && node->kind == Node::kDict));
    };
    bool was_in_arguments = std::exchange(in_arguments_, true);
    IValue maker = part(Node::kMaker), arguments = part(Node::kArguments);
    in_arguments_ = was_in_arguments;
    if (arguments.isNone())
      arguments = c10::ivalue::Tuple::create(std::vector<IValue>());
    // Before protocol 2, this makes every instance: from its class, a base and the base's value.
    if (maker == "copyreg._reconstructor") {
      Items given(arguments);
      maker = given[0];
      arguments = c10::ivalue::Tuple::create(given[2].isNone() ? std::vector<IValue>()
                                                               : std::vector<IValue>{given[2]});
    }
    Parts parts{part(Node::kKeywords), part(Node::kAppended), part(Node::kEntries, true)};
    Recipe recipe{maker.isString() ? maker.toStringRef() : "?", Items(arguments),
                  part(Node::kState, true), loading_};
    auto known = rebuild(recipe, parts);
    return known ? *known : describe_object(recipe, arguments, parts);
  }

  static Optional<IValue> rebuild(const Recipe &recipe, const Parts &parts) {
    try {
      auto known = rebuild_torch(recipe);
      known = known ? known : rebuild_builtin(recipe, parts);
      return known ? known : rebuild_numpy(recipe);
    } catch (const std::invalid_argument &problem) {
      refuse_content(problem.what(), " (in ", recipe.maker, ")");
    } catch (const c10::OutOfMemoryError &) {
      throw;
    } catch (const c10::Error &error) {
      refuse_content(error.what_without_backtrace(), " (in ", recipe.maker, ")");
    }
  }

  Loading &loading_;
  const Resolve &resolve_;
  std::unordered_map<const Node *, Shared> shared_;
  std::vector<IValue> trail_;
  uint64_t allowance_, spent_ = 0;
  int deepest_ = 0;
  bool in_arguments_ = false; // whose positions would mean nothing in an error
};

} // namespace

IValue integer_value(const std::string &digits) {
  if (int64_t value = 0; parse_integer(digits, value))
    return value;
  uint64_t wide = 0;
  const char *end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, wide).ec == std::errc())
    if (auto value = wide_value(wide))
      return *value;
  return digits;
}

IValue value_of(Pickle &pickle, Loading &loading, const Resolve &resolve) {
  Converter converter(pickle, loading, resolve);
  try {
    return converter.convert(pickle.root, 0);
  } catch (const std::invalid_argument &problem) {
    refuse_content(converter.place(), problem.what());
  }
}

} // namespace atb::weights
