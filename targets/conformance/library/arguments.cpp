// The argument check. A fallback on a dispatch key that no operator has a kernel for sees each
// call before any kernel would, so this reaches the operators of every backend. What is expected
// comes from the schemas that libtorch has registered, and nothing from atenbind.
#include "differences.h"
#include "samples.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>
#include <torch/version.h>

#include <deque>
#include <fstream>

namespace conformance {
namespace {

constexpr auto kKey = c10::DispatchKey::TESTING_ONLY_GenericMode;
constexpr int64_t kNotImplemented = 4; // of ErrorKind

// One way to call an operator.
struct Pass {
  int pattern = 0; // chooses the bools, and varies the other values
  bool omit_defaulted = false, empty_lists = false;
  int none_at = -1;
  int extra_at = -1; // a parameter of the binding's that this libtorch lacks, to be given
  bool extra_is_default = false;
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

class ArgumentSession : public Session {
public:
  ArgumentSession(const std::string &path, bool is_adapted) {
    std::ifstream file(path);
    if (is_adapted)
      std::getline(file, generated_for_);
    for (std::string line; std::getline(file, line);)
      lines_.push_back(line);
    current = this;
  }

  Request next() override {
    if (passes_.empty() && next_line_ == lines_.size())
      return {};
    if (passes_.empty())
      start(lines_[next_line_++]);
    must_name_.clear();
    Request request = schema_ ? prepare(passes_.front()) : Request{name_, {}};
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
    if (!must_name_.empty())
      return reached_ ? "an argument '" + must_name_ + "' was dropped"
                      : judge_refusal(outcome, must_name_);
    // Private operators change freely. A public one that this libtorch has must work.
    if (!schema_ || (outcome.error_kind >= 0 && !reached_ && differences_.any &&
                     is_private(name_) && std::exchange(is_first_, false))) {
      refused_.insert(name_);
      passes_.clear();
      return judge_refusal(outcome, name_);
    }
    is_first_ = false;
    if (outcome.error_kind >= 0)
      return "failed with: " + outcome.message;
    if (outcome.results.size() != results_.size())
      return c10::str(outcome.results.size(), " results came back, not ", results_.size());
    for (size_t i = 0; i < results_.size(); i++)
      compare("result " + std::to_string(i), outcome.results[i], results_[i]);
    return problem_;
  }

  std::string summary(const std::set<std::string> &wrong) override {
    std::string refusals;
    size_t right = 0, all_public = 0, right_public = 0;
    for (size_t i = 0; i < lines_.size(); i++) {
      std::string name = lines_[i].substr(0, lines_[i].find('('));
      bool works = i < next_line_ && !wrong.count(name) && !refused_.count(name);
      refusals += refused_.count(name) ? "REFUSED " + name + "\n" : "";
      right += works;
      all_public += !is_private(name);
      right_public += works && !is_private(name);
    }
    std::string line =
        c10::str(right, " of ", lines_.size(),
                 " operators have the right arguments and results, in ", calls_, " calls");
    return generated_for_.empty()
               ? line
               : c10::str(refusals, right_public, " of ", all_public, " public operators work; ",
                          line, "; ", refused_.size(), " are refused by name");
  }

  static inline ArgumentSession *current = nullptr;

private:
  void start(const std::string &line) {
    name_ = line.substr(0, line.find('('));
    size_t dot = std::min(name_.find('.'), name_.size());
    auto found = c10::Dispatcher::singleton().findSchema(
        {"aten::" + name_.substr(0, dot), name_.substr(std::min(dot + 1, name_.size()))});
    TORCH_CHECK(found || !generated_for_.empty(), "libtorch has no ", name_);
    schema_ = found ? &found->schema() : nullptr;
    has_dimname_ = line.find("Dimname") != std::string::npos;
    is_first_ = true;
    passes_ = schema_ ? passes_for(*schema_) : std::deque<Pass>(1);
    if (!schema_)
      return;
    differences_ = generated_for_.empty() ? Differences(*schema_) : Differences(*schema_, line);
    for (int i = 0; i < static_cast<int>(differences_.extras.size()); i++)
      passes_.insert(passes_.end(),
                     {{0, false, false, -1, i, true}, {1, false, false, -1, i, false}});
  }

  std::string judge_refusal(const Outcome &outcome, const std::string &subject) const {
    for (const std::string &word : {name_, subject, generated_for_, std::string(TORCH_VERSION)})
      if (outcome.error_kind != kNotImplemented || outcome.message.find(word) == std::string::npos)
        return "no refusal names " + word + ": " + outcome.message;
    return "";
  }

  // At its default the call goes through, and with any other value it must be refused.
  void add_extra(Request &request, Sampler &sampler, const Pass &pass) {
    const c10::Argument &extra = differences_.extras[pass.extra_at];
    c10::IValue usual = default_of(extra);
    request.arguments[extra.name()] =
        pass.extra_is_default ? usual
                              : sampler.make(extra, !(usual.isBool() && usual.toBool())).sent;
    must_name_ = pass.extra_is_default ? "" : extra.name();
  }

  Request prepare(const Pass &pass) {
    Sampler sampler(pass.pattern, has_dimname_);
    Request request{name_, {}};
    expected_.clear();
    int flags = 0;
    for (const c10::Argument &argument : schema_->arguments()) {
      const std::optional<c10::Argument> &ours = differences_.counterparts[expected_.size()];
      Sample sample = sampler.make(argument, flag_for(pass.pattern, flags));
      flags += is_flag(argument);
      if (pass.none_at == static_cast<int>(expected_.size()) && ours && is_optional(*ours))
        sample = {};
      if (pass.empty_lists && can_be_empty(argument))
        sample = {make_list({}), make_list({})};
      if (!ours)
        sample.received = argument.default_value() ? default_of(argument) : c10::IValue();
      else if (pass.omit_defaulted && ours->default_value())
        sample.received = default_of(*ours);
      else
        request.arguments[ours->name()] = sample.sent;
      expected_.push_back(sample.received);
    }
    if (pass.extra_at >= 0)
      add_extra(request, sampler, pass);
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
  std::string generated_for_; // empty if the binding is from this very libtorch
  std::string name_, problem_, must_name_;
  Differences differences_;
  std::set<std::string> refused_;
  const c10::FunctionSchema *schema_ = nullptr;
  bool has_dimname_ = false, reached_ = false, is_first_ = false;
  std::deque<Pass> passes_;
  std::vector<c10::IValue> expected_, results_;
};

void fallback(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
  ArgumentSession::current->intercept(op, *stack);
}

} // namespace

std::unique_ptr<Session> argument_session(const std::string &path) {
  return std::make_unique<ArgumentSession>(path, false);
}

std::unique_ptr<Session> adapted_session(const std::string &path) {
  return std::make_unique<ArgumentSession>(path, true);
}

TORCH_LIBRARY_IMPL(_, TESTING_ONLY_GenericMode, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<fallback>());
}

} // namespace conformance
