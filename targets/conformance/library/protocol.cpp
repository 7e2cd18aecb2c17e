// The operators that a driver talks to. README.md describes them. The variable ATB_CONFORMANCE
// chooses the session, as KIND:PATH.
#include "session.h"

#include <ATen/core/dispatch/ObservedOperators.h>
#include <ATen/record_function.h>
#include <torch/library.h>

#include <iostream>

namespace conformance {
namespace {

constexpr int64_t kMostShown = 15;

// Many operators warn of their own deprecation.
struct Silence : c10::WarningHandler {
  void process(const c10::Warning &) override {}
};

struct Run {
  Run() {
    const char *variable = getenv("ATB_CONFORMANCE");
    std::string choice = variable ? variable : "", path = choice.substr(choice.find(':') + 1);
    const std::map<std::string, decltype(&relay_session)> kinds = {{"arguments", argument_session},
                                                                   {"adapted", adapted_session},
                                                                   {"replay", replay_session},
                                                                   {"relay", relay_session}};
    auto kind = kinds.find(choice.substr(0, choice.find(':')));
    TORCH_CHECK(kind != kinds.end(), "start the driver through `atenbind conform`");
    session = kind->second(path);
    is_relay = kind->first == "relay";
    if (!is_relay)
      c10::WarningUtils::set_warning_handler(&silence);
  }

  void judge(const Outcome &outcome) {
    TORCH_CHECK(is_relay || !pending.empty(), "a report came with no request");
    std::string problem = session->judge(outcome);
    if (!problem.empty() && wrong.insert(pending).second && shown++ < kMostShown)
      std::cout << "MISMATCH " << pending << ": " << problem << "\n";
    pending.clear();
  }

  std::unique_ptr<Session> session;
  Silence silence;
  std::string pending;
  std::map<std::string, int64_t> calls;
  std::set<std::string> wrong;
  int64_t shown = 0;
  bool ended = false, is_relay = false;
};

Run &run() {
  static Run &only = *new Run;
  return only;
}

void next(const c10::OperatorHandle &, torch::jit::Stack *stack) {
  TORCH_CHECK(run().is_relay || run().pending.empty(), "the driver did not report on ",
              run().pending);
  Request request = run().session->next();
  c10::impl::GenericDict arguments(c10::StringType::get(), c10::AnyType::get());
  for (const auto &[name, value] : request.arguments)
    arguments.insert(name, value);
  run().pending = request.name;
  run().ended = request.name.empty();
  *stack = {request.name, arguments, run().calls[request.name]++};
}

void report(const c10::OperatorHandle &, torch::jit::Stack *stack) {
  run().judge({torch::jit::pop(*stack).toListRef().vec(), -1, ""});
}

void report_error(const c10::OperatorHandle &, torch::jit::Stack *stack) {
  run().judge({{}, stack->at(0).toInt(), stack->at(1).toStringRef()});
  stack->clear();
}

void report_callback(const c10::OperatorHandle &, torch::jit::Stack *stack) {
  run().judge({stack->at(1).toListRef().vec(), -1, "", stack->at(0).toInt()});
  stack->clear();
}

void finish(const c10::OperatorHandle &, torch::jit::Stack *stack) {
  std::cout << run().session->summary(run().wrong) << std::endl;
  *stack = {int64_t{run().wrong.empty() && run().ended && run().calls.size() > 1 ? 0 : 1}};
}

template <c10::BoxedKernel::BoxedKernelFunction *function>
void unobserved(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
  at::RecordFunctionGuard observers(false);
  function(op, stack);
}

// A driver also calls these inside callbacks, where export_model must not take them for part of the
// model. The second kernel keeps them out of the fallback that catches every other operator.
template <c10::BoxedKernel::BoxedKernelFunction *function>
void define(torch::Library &library, const std::string &schema) {
  std::string name = schema.substr(0, schema.find('('));
  c10::ObservedOperators::getUnobservedOperatorList().insert("conformance::" + name);
  library.def(schema.c_str());
  for (auto key :
       {c10::DispatchKey::CompositeExplicitAutograd, c10::DispatchKey::TESTING_ONLY_GenericMode})
    library.impl(
        name.c_str(),
        torch::dispatch(key, torch::CppFunction::makeFromBoxedFunction<unobserved<function>>()));
}

} // namespace

TORCH_LIBRARY(conformance, library) {
  define<next>(library, "next() -> (str name, Dict(str, Any) arguments, int style)");
  define<report>(library, "report(Any[] results) -> ()");
  define<report_error>(library, "report_error(int kind, str message) -> ()");
  define<report_callback>(library, "report_callback(int token, Any[] arguments) -> ()");
  define<finish>(library, "finish() -> int");
}

} // namespace conformance
