#include "switches.h"

#include "../core/draws.h"
#include "helpers.h"
#include "values.h"

#include <ATen/Context.h>
#include <c10/core/DefaultDtype.h>
#include <torch/csrc/autograd/anomaly_mode.h>

namespace atb::runtime {
namespace {

at::Generator default_generator(Optional<c10::Device> device) {
  return at::globalContext().defaultGenerator(resolve_device(device.value_or(c10::kCPU)));
}

// In the order of at::Float32MatmulPrecision.
constexpr std::array<const char *, 3> kPrecisions = {"highest", "high", "medium"};

struct AttentionSwitch {
  void (at::Context::*set)(bool);
  bool (at::Context::*get)() const;
};

AttentionSwitch attention_switch(int64_t backend) {
  using at::Context;
  switch (backend) {
  case ATB_ATTENTION_BACKEND_MATH:
    return {&Context::setSDPUseMath, &Context::userEnabledMathSDP};
  case ATB_ATTENTION_BACKEND_FLASH:
    return {&Context::setSDPUseFlash, &Context::userEnabledFlashSDP};
  case ATB_ATTENTION_BACKEND_EFFICIENT:
    return {&Context::setSDPUseMemEfficient, &Context::userEnabledMemEfficientSDP};
  case ATB_ATTENTION_BACKEND_CUDNN:
#if ATB_LIBTORCH_AT_LEAST(2, 3)
    return {&Context::setSDPUseCuDNN, &Context::userEnabledCuDNNSDP};
#else
    fail(ATB_KIND_NOT_IMPLEMENTED, "libtorch " TORCH_VERSION " has no cuDNN attention");
#endif
  default:
    fail(ATB_KIND_VALUE, no_member(backend));
  }
}

} // namespace

Tensor rng_state(Optional<c10::Device> device) {
  Drawing drawing;
  return generator_state(default_generator(device));
}

// A checkpoint that was loaded onto a GPU has the state there too.
void set_rng_state(const Tensor &state, Optional<c10::Device> device) {
  Drawing drawing;
  generator_set_state(default_generator(device), state.cpu().contiguous());
}

void set_deterministic_algorithms(bool enabled, bool warn_only) {
  at::globalContext().setDeterministicAlgorithms(enabled, warn_only);
}

bool uses_deterministic_algorithms() {
  return at::globalContext().deterministicAlgorithms();
}

void set_anomaly_detection(bool enabled) {
  torch::autograd::AnomalyMode::set_enabled(enabled);
}

bool uses_anomaly_detection() {
  return torch::autograd::AnomalyMode::is_enabled();
}

void set_cudnn_benchmark(bool enabled) {
  at::globalContext().setBenchmarkCuDNN(enabled);
}

bool uses_cudnn_benchmark() {
  return at::globalContext().benchmarkCuDNN();
}

void set_cudnn_deterministic(bool enabled) {
  at::globalContext().setDeterministicCuDNN(enabled);
}

bool uses_cudnn_deterministic() {
  return at::globalContext().deterministicCuDNN();
}

void set_cudnn_tf32(bool enabled) {
  require_unfixed_numerics(enabled != uses_cudnn_tf32());
  at::globalContext().setAllowTF32CuDNN(enabled);
}

bool uses_cudnn_tf32() {
  return at::globalContext().allowTF32CuDNN();
}

void set_matmul_tf32(bool enabled) {
  require_unfixed_numerics(enabled != uses_matmul_tf32());
  at::globalContext().setAllowTF32CuBLAS(enabled);
}

bool uses_matmul_tf32() {
  return at::globalContext().allowTF32CuBLAS();
}

// libtorch would only warn of a wrong name.
void set_matmul_precision(const std::string &precision) {
  if (std::find(kPrecisions.begin(), kPrecisions.end(), precision) == kPrecisions.end())
    fail(ATB_KIND_VALUE, "the precision is highest, high or medium, not '" + precision + "'");
  require_unfixed_numerics(precision != matmul_precision());
  at::globalContext().setFloat32MatmulPrecision(precision);
}

std::string matmul_precision() {
  return kPrecisions.at(static_cast<size_t>(at::globalContext().float32MatmulPrecision()));
}

void set_attention_backend(int64_t backend, bool enabled) {
  (at::globalContext().*attention_switch(backend).set)(enabled);
}

bool uses_attention_backend(int64_t backend) {
  return (at::globalContext().*attention_switch(backend).get)();
}

void set_default_dtype(at::ScalarType dtype) {
  if (dtype != at::kFloat && dtype != at::kDouble && dtype != at::kHalf && dtype != at::kBFloat16)
    fail(ATB_KIND_TYPE,
         "the default must be a floating-point type of 16 bits or more, not " + dtype_name(dtype));
  require_unfixed_numerics(dtype != default_dtype());
  c10::set_default_dtype(c10::scalarTypeToTypeMeta(dtype));
}

at::ScalarType default_dtype() {
  return c10::get_default_dtype_as_scalartype();
}

} // namespace atb::runtime
