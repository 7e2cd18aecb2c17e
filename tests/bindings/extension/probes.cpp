// Operators and functions with which the cases see what the shim does to libtorch's own state.
#include <ATen/autocast_mode.h>
#include <c10/core/CPUAllocator.h>
#include <torch/csrc/jit/python/update_graph_executor_opt.h>
#include <torch/custom_class.h>
#include <torch/library.h>

namespace {

std::string thread_state() {
  const auto &autograd = c10::AutogradState::get_tls_state();
  const auto keys = c10::impl::tls_local_dispatch_key_set();
  return c10::str("grad ", autograd.get_grad_mode(), " inference ", autograd.get_inference_mode(),
                  " forward ", autograd.get_fw_grad_mode(), " autocast ",
                  at::autocast::is_autocast_enabled(at::kCPU), " ",
                  at::autocast::get_autocast_dtype(at::kCPU), " cache ",
                  at::autocast::is_autocast_cache_enabled(), " optimize ",
                  torch::jit::getGraphExecutorOptimize(), " keys ", keys.included_.raw_repr(), " ",
                  keys.excluded_.raw_repr());
}

void disturb(bool then_fail) {
  c10::AutogradState::set_tls_state({false, true, false, false});
  at::autocast::set_autocast_enabled(at::kCPU, true);
  at::autocast::set_autocast_dtype(at::kCPU, at::kHalf);
  at::autocast::set_autocast_cache_enabled(false);
  torch::jit::setGraphExecutorOptimize(false);
  c10::impl::tls_set_dispatch_key_excluded(c10::DispatchKey::AutogradFunctionality, true);
  TORCH_CHECK(!then_fail, "as asked");
}

struct Counter : torch::CustomClassHolder {
  int64_t count = 0;
};

// An object that a file can hold.
struct Gain : torch::CustomClassHolder {
  Gain(at::Tensor weights, int64_t repeats) : weights(std::move(weights)), repeats(repeats) {}
  at::Tensor weights;
  int64_t repeats;
};
using HeldGain = c10::intrusive_ptr<Gain>;
using GainState = std::tuple<at::Tensor, int64_t>;

struct OwnAllocator : c10::Allocator {
  c10::DataPtr allocate(size_t size) override {
    return c10::GetDefaultCPUAllocator()->allocate(size);
  }
  void copy_data(void *to, const void *from, size_t size) const override {
    default_copy_data(to, from, size);
  }
} own_allocator;

} // namespace

TORCH_LIBRARY(probes, library) {
  library.def("thread_state", thread_state);
  library.def("disturb", disturb);
  library.class_<Counter>("Counter").def(
      "add", [](const c10::intrusive_ptr<Counter> &self, int64_t by) { return self->count += by; });
  library.def("new_counter", [] { return c10::make_intrusive<Counter>(); });
  library.class_<Gain>("Gain")
      .def(torch::init<at::Tensor, int64_t>())
      .def("apply", [](const HeldGain &self,
                       const at::Tensor &x) { return x.mul(self->weights).mul(self->repeats); })
      .def("__obj_flatten__",
           [](const HeldGain &self) {
             return std::make_tuple(std::make_tuple(std::string("repeats"), self->repeats));
           })
      .def_pickle([](const HeldGain &self) { return GainState(self->weights, self->repeats); },
                  [](GainState state) {
                    return c10::make_intrusive<Gain>(std::get<0>(state), std::get<1>(state));
                  });
}

// These run outside any call of the shim.
extern "C" {

const char *probe_thread_state() {
  static std::string state;
  return (state = thread_state()).c_str();
}

void probe_disturb() {
  disturb(false);
}

void probe_install_allocator() {
  c10::SetCPUAllocator(&own_allocator);
}

bool probe_allocator_stays() {
  return c10::GetCPUAllocator() == &own_allocator;
}

// As oneDNN does.
void *probe_raw_allocate(size_t size) {
  return c10::GetCPUAllocator()->raw_allocate(size);
}

void probe_raw_free(void *memory) {
  c10::GetCPUAllocator()->raw_deallocate(memory);
}
}
