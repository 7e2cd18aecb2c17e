#include "input_rules.h"

#include "../../../system/compiler.h"

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace atb {
namespace {

constexpr size_t kMostDimensions = 64;

class Evaluator {
public:
  Evaluator(const std::string &text, const Symbols &symbols)
      : at_(text.c_str()), symbols_(symbols) {}

  std::optional<int64_t> whole() {
    int64_t value = sum();
    return is_known_ && !*at_ ? std::optional(value) : std::nullopt;
  }

private:
  bool take(char sign) {
    at_ += strspn(at_, " ");
    return is_known_ && *at_ == sign && ++at_;
  }

  int64_t sum() {
    for (int64_t value = product();;)
      if (take('+'))
        is_known_ &= !atb_add_overflows(value, product(), &value);
      else if (take('-'))
        is_known_ &= !atb_sub_overflows(value, product(), &value);
      else
        return value;
  }

  int64_t product() {
    int64_t value = factor();
    while (take('*'))
      is_known_ &= !atb_mul_overflows(value, factor(), &value);
    return value;
  }

  int64_t factor() {
    if (take('(')) {
      int64_t value = sum();
      is_known_ = take(')');
      return value;
    }
    bool is_negative = take('-');
    const char *start = at_;
    while (std::isalnum(static_cast<unsigned char>(*at_)) || *at_ == '_')
      at_++;
    auto symbol = symbols_.find({start, at_});
    bool is_number = std::isdigit(static_cast<unsigned char>(*start));
    is_known_ &= is_number || symbol != symbols_.end();
    int64_t value = !is_known_ ? 0 : is_number ? strtoll(start, nullptr, 10) : symbol->second;
    return is_negative ? -value : value;
  }

  const char *at_;
  const Symbols &symbols_;
  bool is_known_ = true;
};

// The items of the next {a, b, }, whose own commas are inside parentheses.
std::vector<std::string> braced_items(const char *&at) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (at += strcspn(at, "{"); *at && *++at && *at != '}';)
    if (depth += (*at == '(') - (*at == ')'); *at == ',' && !depth)
      items.emplace_back();
    else if (*at != ' ')
      items.back() += *at;
  if (items.back().empty())
    items.pop_back();
  return items;
}

class Reader {
public:
  InputRules rules;

  // NOLINTBEGIN(cert-err34-c): a package is a program, and as trusted as one
  void read(const char *line) {
    char name[64], word[64];
    long long number = 0;
    size_t index = 0;
    int end = 0;
    auto fits = [&](const char *pattern, auto... places) {
      end = 0;
      sscanf(line, pattern, places..., &end);
      return end != 0;
    };
    if (fits(" ConstantHandle %63s = ConstantHandle(input_handles[%zu]);%n", name, &index)) {
      if (index == rules.inputs.size()) {
        inputs_[name] = index;
        rules.inputs.emplace_back();
      }
    } else if (rules.inputs.empty()) {
      return;
    } else if (fits(" int32_t %63s = aoti_torch_dtype_%63[a-z0-9_]();%n", name, word)) {
      if (InputRule *input = find(name, "_expected_dtype"))
        input->dtype = word;
    } else if (fits(" int32_t %63s = %lld;%n", name, &number)) {
      if (InputRule *input = find(name, "_expected_device_type"))
        input->device_type = static_cast<int>(number);
    } else if (fits(" if (%lld != %63[a-z0-9_][%zu]) {%n", &number, name, &index)) {
      dimension(name, "_size", index).size = std::to_string(number);
      dimension(name, "_stride", index).stride = std::to_string(number);
    } else if (fits(" if (%63[a-z0-9_][%zu] < %lld) {%n", name, &index, &number)) {
      dimension(name, "_size", index).least = number;
    } else if (fits(" if (%63[a-z0-9_][%zu] > %lld) {%n", name, &index, &number)) {
      dimension(name, "_size", index).most = number;
    } else if (fits(" int64_t %63s = %63[a-z0-9_][%zu];%n", word, name, &index)) {
      if (const InputRule *input = find(name, "_size"))
        rules.symbols.push_back(
            {word, "", static_cast<size_t>(input - rules.inputs.data()), index});
    } else if (fits(" int64_t %63[s0-9] = %n", word)) {
      rules.symbols.push_back({word, std::string(line + end, strcspn(line + end, ";"))});
    } else if (const char *check = strstr(line, "assert_size_stride(")) {
      read_assertion(check + strlen("assert_size_stride("));
    }
  }
  // NOLINTEND(cert-err34-c)

private:
  InputRule *find(const std::string &variable, const std::string &suffix) {
    size_t stem = variable.size() - suffix.size();
    if (variable.size() < suffix.size() || variable.compare(stem, suffix.size(), suffix) != 0)
      return nullptr;
    auto found = inputs_.find(variable.substr(0, stem));
    return found == inputs_.end() ? nullptr : &rules.inputs[found->second];
  }

  DimensionRule &dimension(const std::string &variable, const std::string &suffix, size_t index) {
    InputRule *input = find(variable, suffix);
    if (!input || index >= kMostDimensions)
      return ignored_;
    input->dimensions.resize(std::max(input->dimensions.size(), index + 1));
    return input->dimensions[index];
  }

  // Recent releases also state each size and stride in terms of the symbols.
  void read_assertion(const char *at) {
    std::string name(at, strcspn(at, ","));
    std::vector<std::string> sizes = braced_items(at), strides = braced_items(at);
    for (size_t i = 0; i < sizes.size() && sizes.size() == strides.size(); i++) {
      dimension(name, "", i).size = sizes[i];
      dimension(name, "", i).stride = strides[i];
    }
  }

  std::map<std::string, size_t> inputs_;
  DimensionRule ignored_;
};

} // namespace

InputRules read_input_rules(std::istream &source) {
  Reader reader;
  for (std::string line; std::getline(source, line);)
    reader.read(line.c_str());
  for (const InputRule &input : reader.rules.inputs)
    if (input.dtype.empty())
      return {};
  return reader.rules;
}

std::optional<int64_t> evaluate(const std::string &expression, const Symbols &symbols) {
  return Evaluator(expression, symbols).whole();
}

} // namespace atb
