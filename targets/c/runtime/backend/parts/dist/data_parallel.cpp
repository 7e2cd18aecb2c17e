// Ties a Reducer to a module and to autograd.
#include "../../functions/functions.h"
#include "reducer.h"

#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/utils/lambda_post_hook.h>

namespace atb::dist {
namespace {

using torch::autograd::variable_list;
using Accumulator = decltype(torch::autograd::impl::grad_accumulator(std::declval<Tensor>()));

constexpr size_t kMegabyte = 1 << 20;

Limits choose_limits(Optional<double> cap) {
  if (!cap)
    return {kMegabyte, 25 * kMegabyte};
  if (!(*cap > 0 && *cap <= kMegabyte))
    fail(ATB_KIND_VALUE,
         c10::str("bucket_cap_mb must be above 0 and at most a terabyte, but is ", *cap));
  auto bytes = static_cast<size_t>(*cap * kMegabyte);
  return {ATB_LIBTORCH_AT_LEAST(2, 4) ? bytes : kMegabyte, bytes};
}

// Names are left out, since a program in another language may choose others.
std::string describe(const char *role, at::TensorList tensors) {
  std::string text;
  for (const Tensor &tensor : tensors) {
    if (tensor.layout() != at::kStrided)
      fail(ATB_KIND_VALUE, c10::str("the module has a ", role, " that is not dense"));
    text += c10::str(tensor.requires_grad() ? "a trainable " : "a fixed ", role, " of ",
                     tensor.scalar_type(), " ", tensor.sizes(), "\n");
  }
  return text;
}

// The buckets must stay usable whatever modes the caller has.
struct Untracked {
  c10::InferenceMode not_inference{false};
  c10::AutoGradMode no_grad{false};
};

} // namespace

class Replica {
public:
  Replica(ProcessGroup group, nn::Module module, Limits limits, bool shares_buffers,
          bool finds_unused)
      : group_(std::move(group)), module_(std::move(module)), shares_buffers_(shares_buffers) {
    Untracked untracked;
    std::vector<Tensor> state, buffers = shared_buffers();
    for (const auto &[name, param] : nn::module_named_parameters(module_, true)) {
      state.push_back(param);
      if (param.requires_grad()) {
        names_.push_back(name);
        params_.push_back(param);
      }
    }
    if (params_.empty())
      fail(ATB_KIND_VALUE, "the module has no parameter that needs a gradient");
    check_same_module(group_, params_,
                      c10::str("buckets of ", limits.later, " bytes\nfind_unused_parameters ",
                               finds_unused ? "on\n" : "off\n", describe("parameter", state),
                               describe("buffer", buffers)));
    state.insert(state.end(), buffers.begin(), buffers.end());
    Replication(group_, std::move(state)).finish();
    reducer_ = std::make_shared<Reducer>(group_, params_, limits, finds_unused);
    for (size_t i = 0; i < params_.size(); i++)
      watch(i);
  }

  // Runs `compute`, which leaves gradients, and averages them if it `exchanges`.
  void step(bool exchanges, c10::function_ref<void()> compute) {
    if (is_busy_.exchange(true))
      fail(ATB_KIND_RUNTIME, "another backward pass of this module is under way");
    auto done = c10::make_scope_exit([&] { is_busy_ = false; });
    if (is_broken_)
      fail(ATB_KIND_RUNTIME, "an earlier backward pass failed, so the ranks are out of step. "
                             "Restart the job from a checkpoint");
    Optional<size_t> unused;
    try {
      unused = run(exchanges, compute);
    } catch (...) {
      is_broken_ = true;
      reducer_->abandon();
      throw;
    }
    if (unused)
      fail(ATB_KIND_RUNTIME, "the parameter " + names_[*unused] +
                                 " got no gradient. Freeze it, or set find_unused_parameters");
  }

  void note_all_gradients() {
    for (size_t i = params_.size(); i-- > 0;)
      reducer_->note_gradient(i);
  }

private:
  std::vector<Tensor> shared_buffers() const {
    return shares_buffers_ ? nn::module_buffers(module_, true) : std::vector<Tensor>();
  }

  // The hook is never taken off, since a backward pass may be running as this is released.
  void watch(size_t index) {
    auto hook = [index, weak = std::weak_ptr(reducer_)](const variable_list &outputs,
                                                        const variable_list &) {
      if (std::shared_ptr<Reducer> reducer = weak.lock())
        reducer->note_gradient(index);
      return outputs;
    };
    accumulators_.push_back(torch::autograd::impl::grad_accumulator(params_[index]));
    if (!accumulators_.back())
      fail(ATB_KIND_VALUE, "the parameter " + names_[index] + " is not a leaf");
    accumulators_.back()->add_post_hook(
        std::make_unique<torch::autograd::utils::LambdaPostHook>(hook));
  }

  // Python settles the layout and sends the buffers as the forward pass begins. We are not called
  // until it has ended, but nothing else has gone on the wire in between.
  Optional<size_t> run(bool exchanges, c10::function_ref<void()> compute) {
    Optional<Replication> buffers;
    {
      Untracked untracked;
      reducer_->settle_layout();
      if (std::exchange(has_exchanged_, exchanges))
        buffers.emplace(group_, shared_buffers());
    }
    reducer_->begin(exchanges);
    compute();
    Untracked untracked;
    if (buffers)
      buffers->finish();
    return reducer_->finish();
  }

  ProcessGroup group_;
  nn::Module module_;
  bool shares_buffers_;
  std::vector<std::string> names_;
  std::vector<Tensor> params_;
  std::vector<Accumulator> accumulators_; // a tensor holds its own only weakly
  std::shared_ptr<Reducer> reducer_;
  std::atomic<bool> is_busy_{false};
  bool is_broken_ = false, has_exchanged_ = true;
};

DataParallel new_data_parallel(const ProcessGroup &group, const nn::Module &module,
                               Optional<double> bucket_cap_mb, bool broadcast_buffers,
                               bool find_unused_parameters) {
  return std::make_shared<Replica>(group, module, choose_limits(bucket_cap_mb), broadcast_buffers,
                                   find_unused_parameters);
}

void data_parallel_backward(const DataParallel &self, const Tensor &loss, bool exchange) {
  if (!loss.requires_grad() || loss.numel() != 1)
    fail(ATB_KIND_VALUE, "the loss must be one number, computed while gradients were on");
  self->step(exchange, [&] { runtime::backward(loss, {}, {}, false); });
}

void data_parallel_average_gradients(const DataParallel &self) {
  self->step(true, [&] {
    Untracked untracked;
    self->note_all_gradients();
  });
}

} // namespace atb::dist
