// How a binding's schema differs from the one that this libtorch has registered. This is worked out
// apart from the shim's own matching, which it checks.
#pragma once

#include <ATen/core/function_schema.h>
#include <torch/csrc/jit/frontend/function_schema_parser.h>

#include <optional>

namespace conformance {

inline bool is_private(const std::string &name) {
  return name[0] == '_' && name[1] != '_';
}

struct Differences {
  Differences() = default;

  explicit Differences(const c10::FunctionSchema &registered)
      : counterparts(registered.arguments().begin(), registered.arguments().end()) {}

  Differences(const c10::FunctionSchema &registered, const std::string &text) {
    c10::FunctionSchema ours = torch::jit::parseSchema("aten::" + in_old_words(text));
    any = ours != registered || names_of_results(ours) != names_of_results(registered);
    counterparts.resize(registered.arguments().size());
    for (const c10::Argument &argument : ours.arguments()) {
      auto place = registered.argumentIndexWithName(argument.name());
      if (const std::string &name = argument.name(); !place) // `from` became `from_`
        place = registered.argumentIndexWithName(
            name.back() == '_' ? name.substr(0, name.size() - 1) : name + "_");
      if (place)
        counterparts[*place] = argument;
      else if (argument.default_value())
        extras.push_back(argument);
    }
  }

  std::vector<std::optional<c10::Argument>> counterparts; // the binding's, for each registered one
  std::vector<c10::Argument> extras;                      // those that only the binding has
  bool any = false;

private:
  // The oldest parser does not know this type.
  static std::string in_old_words(std::string text) {
    const std::string word = "DeviceIndex";
    size_t start = text.find(word);
    return start == std::string::npos ? text : text.replace(start, word.size(), "int");
  }

  static std::string names_of_results(const c10::FunctionSchema &schema) {
    std::string names;
    for (const c10::Argument &result : schema.returns())
      names += result.name() + " ";
    return names;
  }
};

} // namespace conformance
