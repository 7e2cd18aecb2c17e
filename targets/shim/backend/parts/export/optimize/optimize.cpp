// Runs the passes in order, checks what they make, and reports on it.
#include "../../../core/recording.h"
#include "../export.h"
#include "kernel.h"
#include "passes.h"
#include "trial.h"

#include <c10/core/InferenceMode.h>

#include <iomanip>

namespace atb::program::optimizing {
namespace {

struct Pass {
  size_t (*apply)(Editor &);
  const char *what; // it counts, for the report
};

constexpr Pass kExactPasses[] = {
    {drop_identities, "calls that do nothing dropped"},
    {undo_in_place_calls, "calls in place made plain"},
    {merge_equal_calls, "repeated calls merged"},
    {fold_constants, "calls on constants computed"},
    {use_standard_layers, "products and convolutions recognised as layers"},
    {recognise_activations, "activations recognised in arithmetic"},
    {move_activations_before_views, "activations moved before a view"},
    {fold_scales_and_shifts, "batch norms, scales and shifts folded into weights"},
    {join_projections, "projections joined"},
};

// These round as the precision allows.
constexpr Pass kKernelPasses[] = {
    {choose_kernels, "layers given a faster kernel"},
    {stay_in_bfloat16, "results kept in bfloat16"},
    {fuse_into_kernels, "activations, sums and products fused into layers"},
    {guard_clamping_kernels, "fused activations guarded against NaN"},
};

constexpr Pass kLastPasses[] = {{reuse_buffers, "results written over an argument"}};

size_t apply_pass(size_t (*pass)(Editor &), Draft &draft) {
  Editor editor(draft);
  return pass(editor);
}

// Checking after every pass would take long, and hold several forms of the weights at once. So that
// is done only after a draft has failed, to find the passes to leave out.
class Optimizer {
public:
  Optimizer(Draft draft, Trial &trial, bool checks_each_pass)
      : draft(std::move(draft)), trial_(trial), checks_each_pass_(checks_each_pass) {}

  bool run() {
    bool will_round = draft.precision != Precision::kExact;
    if (!run_passes(kExactPasses) || (will_round && !(problem = problem_with(draft)).empty()))
      return false;
    is_lossy_ = will_round;
    if (!run_passes(kKernelPasses))
      return false;
    apply_pass(restore_layouts, draft);
    has_layouts_ = true;
    if (!run_passes(kLastPasses))
      return false;
    apply_pass(own_constants, draft);
    return (problem = problem_with(draft)).empty();
  }

  Draft draft;
  std::string report, problem;
  double difference = 0;

private:
  bool run_passes(c10::ArrayRef<Pass> passes) {
    for (const Pass &pass : passes) {
      Optional<Draft> before = checks_each_pass_ ? draft : Optional<Draft>();
      size_t count = 0;
      std::string fault = failure_of([&] { count = apply_pass(pass.apply, draft); });
      if (fault.empty() && before && count)
        fault = problem_with(draft);
      if (fault.empty()) {
        report += count ? c10::str(std::setw(6), count, " ", pass.what, "\n") : "";
      } else if (before) {
        draft = std::move(*before);
        report += c10::str("    no ", pass.what, ", since ", fault, "\n");
      } else {
        return false;
      }
    }
    return true;
  }

  std::string problem_with(Draft candidate) {
    if (!has_layouts_)
      apply_pass(restore_layouts, candidate);
    std::string fault = failure_of([&] { difference = trial_.difference(candidate, is_lossy_); });
    if (fault.empty() &&
        !(is_lossy_ ? std::isfinite(difference) : difference <= trial_.tolerance()))
      return c10::str("the example's results then differ by ", std::setprecision(2), difference);
    return fault;
  }

  // Only libtorch's complaints about a call count. Running out of memory, say, is the caller's.
  static std::string failure_of(c10::function_ref<void()> work) try {
    work();
    return "";
  } catch (const c10::OutOfMemoryError &) {
    throw;
  } catch (const c10::Error &error) {
    return "that fails: " + error.msg().substr(0, error.msg().find('\n'));
  } catch (const std::bad_alloc &) {
    throw;
  } catch (const std::exception &error) {
    return std::string("that fails: ") + error.what();
  }

  Trial &trial_;
  bool checks_each_pass_, is_lossy_ = false, has_layouts_ = false;
};

Precision precision_named(const Optional<std::string> &name) {
  if (name && *name != "bfloat16" && *name != "int8")
    fail(ATB_KIND_VALUE,
         "the precision must be 'bfloat16' or 'int8', or be left out, and is '" + *name + "'");
  return !name ? Precision::kExact : *name == "int8" ? Precision::kInt8 : Precision::kBFloat16;
}

std::string weights_report(const Draft &draft, const Optional<std::string> &precision) {
  std::map<std::string, size_t> forms;
  for (const Node &node : draft.graph.nodes)
    if (const Kernel *kernel = kernel_of(&node); kernel && !kernel->form.empty())
      forms[kernel->form]++;
  std::string report;
  bool has_precision = !precision;
  for (const auto &[form, count] : forms) {
    std::string words = form;
    std::replace(words.begin(), words.end(), '_', ' ');
    report += c10::str(std::setw(6), count, " layers with ", words, " weights\n");
    has_precision = has_precision || form.find(*precision) != std::string::npos;
  }
  if (!has_precision)
    report += "    no weights converted to " + *precision +
              ", since none suits that or is faster so on this device\n";
  return report;
}

} // namespace

ExportedModel optimized(Model &model, const Optional<std::string> &precision,
                        at::TensorList example, bool is_timed) {
  model.refuse_if_frozen("be optimised again");
  model.claimed();
  ModeGuard modes(this_thread(), ATB_MODE_NO_GRAD);
  FrozenModes frozen;
  Program program = model.program;
  Draft draft{program.graph, model.device, precision_named(precision), is_timed};
  inline_blocks(draft.graph);
  auto turn = model.take_turn();
  std::vector<Member> members = freeze(draft, program, model.members);
  turn = {};
  program.graph = draft.graph;
  Trial trial(draft, graph_inputs(program, members, example_for(model, example)));

  Optional<Optimizer> optimizer;
  auto attempt = [&](bool checks_each) {
    optimizer.emplace(draft, trial, checks_each);
    return optimizer->run();
  };
  if (!attempt(false) && !attempt(true))
    fail(ATB_KIND_RUNTIME,
         "the model cannot be checked on its example, even with no rewrite: " + optimizer->problem +
             ". It may read memory that it has not written, or keep some state in an operator");
  program.graph = optimizer->draft.graph;
  std::string report =
      c10::str(std::setw(6), program.graph.nodes.size(), " nodes, where there were ",
               model.program.graph.nodes.size(), "\n", optimizer->report,
               weights_report(optimizer->draft, precision), "On the example, results differ by ",
               std::setprecision(2), optimizer->difference, " of their largest value.");
  auto result =
      std::make_shared<Model>(std::move(program), std::move(members), Documents(), model.device);
  result->optimization_report = std::move(report);
  return result;
}

} // namespace atb::program::optimizing

namespace atb::runtime {

ExportedModel exported_model_optimize(const ExportedModel &self,
                                      const Optional<std::string> &precision,
                                      at::TensorList example, bool timed) {
  if (is_recording())
    fail(ATB_KIND_VALUE, "a model cannot be optimised inside export_model");
  return program::optimizing::optimized(program::model_of(self), precision, example, timed);
}

std::string exported_model_optimization_report(const ExportedModel &self) {
  return program::model_of(self).optimization_report.value_or("The model has not been optimised.");
}

} // namespace atb::runtime
