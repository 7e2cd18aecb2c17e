// Writes what surrounds the graph: its members and their names, its inputs' rules, and its trees.
#include "writing.h"

#include <set>

namespace atb::program {
namespace {

using runtime::Strings;

constexpr int kSchemaMinor = 14, kOperatorSet = 10; // as PyTorch 2.9 writes them

// Attributes of Python's Module, and keywords, which generated code cannot follow with a dot.
constexpr std::string_view kReservedNames[] = {
    "and",      "as",      "assert",   "async",      "await", "break",  "class",   "code",
    "continue", "def",     "del",      "elif",       "else",  "except", "finally", "for",
    "forward",  "from",    "global",   "graph",      "if",    "import", "in",      "is",
    "lambda",   "meta",    "nonlocal", "not",        "or",    "pass",   "raise",   "return",
    "training", "try",     "while",    "with",       "yield", "None",   "True",    "False",
    "apply",    "buffers", "children", "compile",    "cpu",   "cuda",   "double",  "eval",
    "float",    "half",    "modules",  "parameters", "to",    "train",  "type"};

// The names of layers' tensors. Layers that are in no module would all have a `weight`, so there
// each gets its class as a prefix.
std::unordered_map<const c10::TensorImpl *, LayerTensor> layer_names(const Tape &tape) {
  std::unordered_map<const c10::TensorImpl *, LayerTensor> found;
  std::vector<std::vector<LayerTensor *>> groups;
  std::map<std::string, int> uses, counts;
  for (const LayerNames &layer : tape.layers) {
    auto &group = groups.emplace_back();
    for (const LayerTensor &each : layer.tensors)
      if (auto [place, is_new] = found.emplace(each.tensor.unsafeGetTensorImpl(), each); is_new) {
        group.push_back(&place->second);
        uses[place->second.name = python_name(each.name)]++;
      }
  }
  for (size_t i = 0; i < groups.size(); i++)
    if (std::any_of(groups[i].begin(), groups[i].end(),
                    [&](const LayerTensor *each) { return uses[each->name] > 1; })) {
      std::string stem = tape.layers[i].class_name;
      std::transform(stem.begin(), stem.end(), stem.begin(),
                     [](char letter) { return std::tolower(letter); });
      std::string prefix = c10::str(stem, "_", counts[stem]++, ".");
      for (LayerTensor *each : groups[i])
        each->name.insert(0, prefix);
    }
  return found;
}

Json leaf_or_tuple(size_t count, bool is_tuple) {
  Json leaf = {{"type", nullptr}, {"context", nullptr}, {"children_spec", Json::array()}};
  return is_tuple ? Json{{"type", "builtins.tuple"},
                         {"context", "null"},
                         {"children_spec", Json(count, leaf)}}
                  : leaf;
}

class ProgramWriter {
public:
  ProgramWriter(const Tape &tape, const Fits &fits, const DynamicSizes &sizes)
      : tape_(tape), fits_(fits), sizes_(sizes), names_(tape.values.size()) {}

  Written write(const Tape &other, const std::vector<size_t> &never_one) {
    add_members(other);
    for (size_t input = 0; input < tape_.inputs.size(); input++)
      add_input(input);
    write_nodes(tape_, fits_, fresh_, names_, listing_);
    Json output_specs = Json::array(), guards = Json::array();
    for (size_t output = 0; output < tape_.outputs.size(); output++) {
      describe_output(output);
      output_specs.push_back(
          variant("user_output", variant("arg", listing_.argument(listing_.outputs[output]))));
    }
    for (size_t symbol : never_one)
      guards.push_back(c10::str("L['input_", sizes_.symbols[symbol].input, "'].size()[",
                                sizes_.symbols[symbol].dimension, "] != 1"));
    Json module = {{"graph", write_graph(listing_)},
                   {"signature", {{"input_specs", input_specs_}, {"output_specs", output_specs}}},
                   {"module_call_graph", Json::array({{{"fqn", ""}, {"signature", trees()}}})},
                   {"metadata", Json::object()},
                   {"treespec_namedtuple_fields", Json::object()}};
    return {{{"graph_module", std::move(module)},
             {"opset_version", variant("aten", kOperatorSet)},
             {"range_constraints", ranges_},
             {"schema_version", {{"major", kSchemaMajor}, {"minor", kSchemaMinor}}},
             {"verifiers", Json::array({"TRAINING"})},
             {"torch_version", TORCH_VERSION},
             {"guards_code", guards}},
            std::move(members_)};
  }

private:
  // Python wants the parameters first, then the buffers, and then the constants.
  void add_members(const Tape &other) {
    auto named = layer_names(tape_);
    std::multimap<Member::Role, std::pair<size_t, Member>> sorted;
    std::set<std::string> taken;
    for (size_t i = 0; i < tape_.outsiders.size(); i++) {
      const auto &[tensor, value] = tape_.outsiders[i];
      bool lasts = is_same_memory(tensor, other.outsiders[i].tensor);
      auto known = named.find(tensor.unsafeGetTensorImpl());
      Member::Role role = !lasts ? Member::kConstant
                          : known != named.end()
                              ? (known->second.is_parameter ? Member::kParameter : Member::kBuffer)
                          : tensor.requires_grad() && tensor.is_leaf() ? Member::kParameter
                          : tape_.backups.count(tensor.storage().unsafeGetStorageImpl())
                              ? Member::kBuffer
                              : Member::kConstant;
      const char *stem = role == Member::kParameter ? "parameter_"
                         : role == Member::kBuffer  ? "buffer_"
                                                    : "constant_";
      std::string name =
          lasts && known != named.end() ? known->second.name : c10::str(stem, sorted.count(role));
      while (!taken.insert(name).second)
        name += "_";
      sorted.insert(
          {role,
           {value,
            {name, role,
             role == Member::kParameter || !tensor.requires_grad() ? tensor : tensor.detach()}}});
      if (!lasts)
        fresh_.push_back(value);
    }
    for (const auto &[role, entry] : sorted)
      add_member(entry.first, entry.second);
  }

  void add_member(size_t value, const Member &member) {
    std::string kind = member.role == Member::kParameter ? "parameter"
                       : member.role == Member::kBuffer  ? "buffer"
                                                         : "tensor_constant";
    const std::string &name = names_[value] =
        c10::str(member.role == Member::kConstant ? 'c' : kind[0], "_", members_.size());
    Json spec = {{"arg", variant("name", name)}, {kind + "_name", member.name}};
    if (member.role == Member::kBuffer)
      spec["persistent"] = true;
    input_specs_.push_back(variant(kind.c_str(), spec));
    listing_.inputs.push_back(name);
    listing_.values[name] = {"tensor_values",
                             meta_of(tape_.values[value], member.value.toTensor().requires_grad())};
    members_.push_back(member);
  }

  static std::string symbol_text(size_t symbol) {
    return c10::str("Symbol('s", symbol, "', positive=True, integer=True)");
  }

  static Json size_json(const std::string &text, Optional<int64_t> example) {
    if (text.rfind("Integer(", 0) == 0)
      return variant("as_int", *example);
    return variant("as_expr",
                   {{"expr_str", text}, {"hint", example ? variant("as_int", *example) : Json()}});
  }

  // Each size is SymPy's text, with its value in this run if the inputs' sizes decide it.
  void describe(const std::string &name,
                const std::vector<std::pair<std::string, Optional<int64_t>>> &shape) {
    Json &meta = listing_.values.at(name).meta;
    std::string stride = "Integer(1)";
    Optional<int64_t> step = 1;
    for (size_t i = shape.size(); i--;) {
      const auto &[text, example] = shape[i];
      meta["sizes"][i] = size_json(text, example);
      meta["strides"][i] = size_json(stride, step);
      step = step && example ? *step * *example : Optional<int64_t>();
      bool is_plain = stride.rfind("Integer(", 0) == 0 && text.rfind("Integer(", 0) == 0;
      stride =
          is_plain ? c10::str("Integer(", *step, ")") : c10::str("Mul(", stride, ", ", text, ")");
    }
  }

  void add_input(size_t input) {
    const std::string &name = names_[input] = c10::str("input_", input);
    listing_.inputs.push_back(name);
    listing_.values[name] = {"tensor_values", meta_of(tape_.values[input])};
    input_specs_.push_back(variant("user_input", variant("arg", listing_.argument(name))));
    std::vector<std::pair<std::string, Optional<int64_t>>> shape;
    for (int64_t size : tape_.values[input].sizes) {
      Expression formula = sizes_.size_of(input, shape.size());
      each_variable(formula, [&](size_t symbol) {
        ranges_[c10::str("s", symbol)] = {{"min_val", 2}, {"max_val", nullptr}};
      });
      shape.emplace_back(sympy_text(formula, symbol_text), size);
    }
    describe(name, shape);
  }

  // A size with no formula gets a symbol of the kind that stands for one that depends on data.
  void describe_output(size_t output) {
    std::vector<std::pair<std::string, Optional<int64_t>>> shape;
    for (const Optional<Expression> &formula : fits_.output_shapes[output]) {
      auto size_text = [&](size_t size) {
        return sympy_text(sizes_.size_of(fits_.sizes[size].value,
                                         static_cast<size_t>(fits_.sizes[size].dimension)),
                          symbol_text);
      };
      if (formula) {
        shape.emplace_back(sympy_text(*formula, size_text),
                           tape_.values[tape_.outputs[output]].sizes[shape.size()]);
      } else {
        std::string symbol = c10::str("u", unknown_sizes_++);
        ranges_[symbol] = {{"min_val", 0}, {"max_val", nullptr}};
        shape.emplace_back("Symbol('" + symbol + "', integer=True)", Optional<int64_t>());
      }
    }
    describe(listing_.outputs[output], shape);
  }

  // One output is returned by itself, and several as a tuple.
  Json trees() const {
    Json keywords = {{"type", "builtins.dict"},
                     {"context", "[]"},
                     {"children_spec", Json::array()}},
         both = leaf_or_tuple(0, true);
    both["children_spec"] = Json::array({leaf_or_tuple(tape_.inputs.size(), true), keywords});
    size_t outputs = tape_.outputs.size();
    return {{"inputs", Json::array()},
            {"outputs", Json::array()},
            {"in_spec", Json::array({1, both}).dump()},
            {"out_spec", Json::array({1, leaf_or_tuple(outputs, outputs != 1)}).dump()},
            {"forward_arg_names",
             Strings(names_.begin(), names_.begin() + static_cast<int64_t>(tape_.inputs.size()))}};
  }

  const Tape &tape_;
  const Fits &fits_;
  const DynamicSizes &sizes_;
  Strings names_;
  Listing listing_;
  std::vector<Member> members_;
  std::vector<size_t> fresh_;
  Json input_specs_ = Json::array(), ranges_ = Json::object();
  int unknown_sizes_ = 0;
};

} // namespace

std::string python_name(const std::string &name) {
  std::string result;
  for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    std::string part = name.substr(start, (end = name.find('.', start)) - start);
    for (char &letter : part)
      letter = std::isalnum(static_cast<unsigned char>(letter)) ? letter : '_';
    result += (start ? "." : "") + part +
              (std::count(std::begin(kReservedNames), std::end(kReservedNames), part) ? "_" : "");
  }
  return result;
}

Written write_program(const Tape &tape, const Tape &other, const Fits &fits,
                      const DynamicSizes &sizes, const std::vector<size_t> &never_one) {
  return ProgramWriter(tape, fits, sizes).write(other, never_one);
}

} // namespace atb::program
