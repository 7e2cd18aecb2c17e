// The argument check. A fallback on a dispatch key that no operator has a kernel for sees each
// call before any kernel would, so this reaches the operators of every backend. What is expected
// comes from the schemas that libtorch has registered, and nothing from atenbind.
#include "samples.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

#include <deque>
#include <fstream>

namespace conformance {
namespace {

constexpr auto kKey = c10::DispatchKey::TESTING_ONLY_GenericMode;

// One way to call an operator.
struct Pass {
  int pattern = 0; // chooses the bools, and varies the other values
  bool omit_defaulted = false, empty_lists = false;
  int none_at = -1;
};

bool is_optional(const c10::Argument &argument) {
  return argument.type()->kind() == c10::TypeKind::OptionalType;
}

bool is_flag(const c10::Argument &argument) {
  c10::TypePtr type = without_optional(argument.type());
  return (type->kind() == c10::TypeKind::ListType ? type->containedType(0) : type)->kind() ==
         c10::TypeKind::BoolType;
}

bool can_be_empty(const c10::Argument &argument) {
  return without_optional(argument.type())->kind() == c10::TypeKind::ListType && !is_flag(argument);
}

// Bools cannot all differ in one call. Over the patterns each is both true and false, and each
// differs from every other at least once.
bool flag_for(int pattern, int index) {
  return pattern < 2 ? pattern : index >> (pattern - 2) & 1;
}

std::deque<Pass> passes_for(const c10::FunctionSchema &schema) {
  const auto &arguments = schema.arguments();
  auto any = [&](auto test) { return std::any_of(arguments.begin(), arguments.end(), test); };
  std::deque<Pass> passes = {{0}, {1}, {2}, {3}};
  for (int bit = 2; 1 << bit < std::count_if(arguments.begin(), arguments.end(), is_flag); bit++)
    passes.push_back({2 + bit});
  // Once for each of the four styles.
  if (any([](const c10::Argument &argument) { return argument.default_value().has_value(); }))
    passes.insert(passes.end(), {{0, true}, {1, true}, {2, true}, {3, true}});
  if (any(can_be_empty))
    passes.push_back({2, false, true});
  for (size_t i = 0; i < arguments.size(); i++)
    if (is_optional(arguments[i]))
      passes.push_back({static_cast<int>(i % 2), false, false, static_cast<int>(i)});
  return passes;
}

class ArgumentPlan : public Plan {
public:
  explicit ArgumentPlan(const std::string &path) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
      lines_.push_back(line);
    current = this;
  }

  Request next() override {
    if (passes_.empty() && next_line_ == lines_.size())
      return {};
    if (passes_.empty())
      start(lines_[next_line_++]);
    Request request = prepare(passes_.front());
    passes_.pop_front();
    calls_++;
    problem_ = "the call did not reach libtorch";
    reached_ = false;
    c10::impl::tls_set_dispatch_key_included(kKey, true);
    return request;
  }

  void intercept(const c10::OperatorHandle &op, torch::jit::Stack &stack) {
    TORCH_CHECK(!std::exchange(reached_, true), "a second operator was called: ", op.schema());
    TORCH_CHECK(&op.schema() == schema_, "the call reached ", op.schema());
    problem_.clear();
    for (size_t i = 0; i < expected_.size(); i++)
      compare("argument " + schema_->arguments()[i].name(), stack[i], expected_[i]);
    stack = results_;
  }

  std::string judge(const Outcome &outcome) override {
    c10::impl::tls_set_dispatch_key_included(kKey, false);
    if (outcome.error_kind >= 0)
      return "failed with: " + outcome.message;
    if (outcome.results.size() != results_.size())
      return c10::str(outcome.results.size(), " results came back, not ", results_.size());
    for (size_t i = 0; i < results_.size(); i++)
      compare("result " + std::to_string(i), outcome.results[i], results_[i]);
    return problem_;
  }

  std::string summary(const std::set<std::string> &wrong) override {
    return c10::str(next_line_ - wrong.size(), " of ", lines_.size(),
                    " operators have the right arguments and results, in ", calls_, " calls");
  }

  static inline ArgumentPlan *current = nullptr;

private:
  void start(const std::string &line) {
    name_ = line.substr(0, line.find('('));
    size_t dot = std::min(name_.find('.'), name_.size());
    schema_ = &c10::Dispatcher::singleton()
                   .findSchemaOrThrow(("aten::" + name_.substr(0, dot)).c_str(),
                                      name_.substr(std::min(dot + 1, name_.size())).c_str())
                   .schema();
    has_dimname_ = line.find("Dimname") != std::string::npos;
    passes_ = passes_for(*schema_);
  }

  Request prepare(const Pass &pass) {
    Sampler sampler(pass.pattern, has_dimname_);
    Request request{name_, {}};
    expected_.clear();
    int flags = 0;
    for (const c10::Argument &argument : schema_->arguments()) {
      Sample sample = sampler.make(argument, flag_for(pass.pattern, flags));
      flags += is_flag(argument);
      if (pass.none_at == static_cast<int>(expected_.size()))
        sample = {};
      if (pass.empty_lists && can_be_empty(argument))
        sample = {make_list({}), make_list({})};
      if (pass.omit_defaulted && argument.default_value())
        sample.received = default_of(argument);
      else
        request.arguments[argument.name()] = sample.sent;
      expected_.push_back(sample.received);
    }
    results_.clear();
    for (const c10::Argument &result : schema_->returns())
      results_.push_back(make_result(sampler, result, pass));
    return request;
  }

  // libtorch keeps `float x=0` as the integer that was written.
  static c10::IValue default_of(const c10::Argument &argument) {
    const c10::IValue &value = *argument.default_value();
    bool is_float = without_optional(argument.type())->kind() == c10::TypeKind::FloatType;
    return is_float && value.isInt() ? static_cast<double>(value.toInt()) : value;
  }

  c10::IValue make_result(Sampler &sampler, const c10::Argument &result, const Pass &pass) {
    for (size_t i = 0;
         result.alias_info() && result.alias_info()->isWrite() && i < expected_.size(); i++)
      if (const c10::AliasInfo *alias = schema_->arguments()[i].alias_info();
          alias && alias->beforeSets() == result.alias_info()->beforeSets())
        return expected_[i];
    if (result.type()->kind() == c10::TypeKind::TensorType && pass.pattern == 1 &&
        results_.size() == 1)
      return at::Tensor(); // an absent result must keep its place
    c10::IValue value = sampler.make(result, pass.pattern % 2).received;
    if (!value.isList())
      return value;
    c10::impl::GenericList typed(result.type()->containedType(0));
    for (const c10::IValue &item : value.toListRef())
      typed.push_back(item);
    return typed;
  }

  void compare(const std::string &what, const c10::IValue &got, const c10::IValue &want) {
    if (problem_.empty() && spell(got) != spell(want))
      problem_ = what + " is " + spell(got) + ", not " + spell(want);
  }

  std::vector<std::string> lines_;
  size_t next_line_ = 0, calls_ = 0;
  std::string name_, problem_;
  const c10::FunctionSchema *schema_ = nullptr;
  bool has_dimname_ = false, reached_ = false;
  std::deque<Pass> passes_;
  std::vector<c10::IValue> expected_, results_;
};

void fallback(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
  ArgumentPlan::current->intercept(op, *stack);
}

} // namespace

std::unique_ptr<Plan> argument_plan(const std::string &path) {
  return std::make_unique<ArgumentPlan>(path);
}

TORCH_LIBRARY_IMPL(_, TESTING_ONLY_GenericMode, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<fallback>());
}

} // namespace conformance
