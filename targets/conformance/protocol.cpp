// The operators that a driver talks to. README.md describes them. The variable ATB_CONFORMANCE
// chooses the plan: `arguments:FILE`, `adapted:FILE` or `replay:FILE`.
#include "plan.h"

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
    TORCH_CHECK(path != choice,
                "set ATB_CONFORMANCE to arguments:FILE, adapted:FILE or replay:FILE");
    plan = choice.rfind("replay:", 0) == 0    ? replay_plan(path)
           : choice.rfind("adapted:", 0) == 0 ? adapted_plan(path)
                                              : argument_plan(path);
    c10::WarningUtils::set_warning_handler(&silence);
  }

  void judge(const Outcome &outcome) {
    TORCH_CHECK(!pending.empty(), "a report came with no request");
    std::string problem = plan->judge(outcome);
    if (!problem.empty() && wrong.insert(pending).second && shown++ < kMostShown)
      std::cout << "MISMATCH " << pending << ": " << problem << "\n";
    pending.clear();
  }

  std::unique_ptr<Plan> plan;
  Silence silence;
  std::string pending;
  std::map<std::string, int64_t> calls;
  std::set<std::string> wrong;
  int64_t shown = 0;
  bool ended = false;
};

Run &run() {
  static Run &only = *new Run;
  return only;
}

void next(const c10::OperatorHandle &, torch::jit::Stack *stack) {
  TORCH_CHECK(run().pending.empty(), "the driver did not report on ", run().pending);
  Request request = run().plan->next();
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

void finish(const c10::OperatorHandle &, torch::jit::Stack *stack) {
  std::cout << run().plan->summary(run().wrong) << std::endl;
  *stack = {int64_t{run().wrong.empty() && run().ended && run().calls.size() > 1 ? 0 : 1}};
}

// The second kernel keeps these out of the fallback that catches every other operator.
template <c10::BoxedKernel::BoxedKernelFunction *function>
void define(torch::Library &library, const std::string &schema) {
  library.def(schema.c_str());
  for (auto key :
       {c10::DispatchKey::CompositeExplicitAutograd, c10::DispatchKey::TESTING_ONLY_GenericMode})
    library.impl(schema.substr(0, schema.find('(')).c_str(),
                 torch::dispatch(key, torch::CppFunction::makeFromBoxedFunction<function>()));
}

} // namespace

TORCH_LIBRARY(conformance, library) {
  define<next>(library, "next() -> (str name, Dict(str, Any) arguments, int style)");
  define<report>(library, "report(Any[] results) -> ()");
  define<report_error>(library, "report_error(int kind, str message) -> ()");
  define<finish>(library, "finish() -> int");
}

} // namespace conformance
