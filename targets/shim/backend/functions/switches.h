// The functions of libtorch-decls/runtime/switches.yaml.
#pragma once

#include "functions.h"

namespace atb::runtime {

Tensor rng_state(Optional<c10::Device> device);
void set_rng_state(const Tensor &state, Optional<c10::Device> device);
void set_deterministic_algorithms(bool enabled, bool warn_only);
bool uses_deterministic_algorithms();
void set_anomaly_detection(bool enabled);
bool uses_anomaly_detection();
void set_cudnn_benchmark(bool enabled);
bool uses_cudnn_benchmark();
void set_cudnn_deterministic(bool enabled);
bool uses_cudnn_deterministic();
void set_cudnn_tf32(bool enabled);
bool uses_cudnn_tf32();
void set_matmul_tf32(bool enabled);
bool uses_matmul_tf32();
void set_matmul_precision(const std::string &precision);
std::string matmul_precision();
void set_attention_backend(int64_t backend, bool enabled);
bool uses_attention_backend(int64_t backend);
void set_default_dtype(at::ScalarType dtype);
at::ScalarType default_dtype();

} // namespace atb::runtime
