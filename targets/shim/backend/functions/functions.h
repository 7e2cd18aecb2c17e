// The functions of libtorch-decls/runtime.yaml, which says what each does. They are plain C++:
// kernel.h converts their arguments and results, as it does for libtorch's operators.
#pragma once

#include "../core/convert.h"
#include "../core/declared.h"
#include "../core/fallbacks.h"
#include "../core/heavy.h"
#include "../core/modes.h"
#include "../core/release.h"
#include "../core/script_object.h"
#include "../core/thread_count.h"

#include <ATen/core/IListRef.h>
#include <ATen/core/ivalue.h>

#include <tuple>

namespace atb {
namespace runtime {

using at::Tensor;
using Strings = std::vector<std::string>;
using StringList = at::ArrayRef<std::string>;
using NamedTensors = std::tuple<Strings, std::vector<Tensor>>;

// tensors.cpp
at::IntArrayRef shape(const Tensor &self);
at::IntArrayRef strides(const Tensor &self);
at::ScalarType dtype(const Tensor &self);
c10::Device device_of(const Tensor &self);
at::Layout layout_of(const Tensor &self);
at::Storage storage_of(const Tensor &self);
int64_t element_size(const Tensor &self);
Tensor to_device(const Tensor &self, c10::Device device, bool non_blocking);
int64_t storage_bytes(const at::Storage &self);
Tensor from_host(Bytes data, at::ScalarType dtype, at::IntArrayRef shape);
int64_t host_length(const Tensor &self, at::ScalarType dtype);
void copy_to_host(const Tensor &self, at::ScalarType dtype, Bytes buffer);
int64_t live_handles();
int64_t live_bytes();

// literals.cpp
std::vector<int64_t> nested_shape(at::IntArrayRef lengths, at::IntArrayRef fallback);
Tensor from_numbers(at::ArrayRef<at::Scalar> numbers, at::IntArrayRef shape);
Tensor converted(const Tensor &self, at::ScalarType dtype);
std::vector<Tensor> rows_of(const Tensor &self);
at::Scalar only_element(const Tensor &self);
double only_real(const Tensor &self);
int64_t only_integer(const Tensor &self);
bool only_truth(const Tensor &self);

// printing.cpp
std::string to_text(const Tensor &self, int64_t precision, int64_t threshold);

// indexing.cpp and arithmetic.cpp
Tensor index_get(const Tensor &self, List indices);
void index_set(const Tensor &self, List indices, Any value);
Tensor arithmetic(StringView symbol, Any left, Any right);
Tensor arithmetic_negate(const Tensor &operand);

// autograd.cpp
bool requires_grad(const Tensor &self);
void backward(const Tensor &self, const Optional<Tensor> &gradient, Optional<bool> retain_graph,
              bool create_graph);
Tensor grad(const Tensor &self);
void set_grad(const Tensor &self, const Tensor &gradient);
void clear_grad(const Tensor &self);
std::vector<Tensor> autograd_grad(at::TensorList outputs, at::TensorList inputs,
                                  const Optional<OptionalTensors> &grad_outputs,
                                  Optional<bool> retain_graph, bool create_graph,
                                  bool allow_unused);

// devices.cpp
std::string libtorch_config();
c10::Device parse_device(const std::string &name);
std::string device_name(c10::Device device);
bool device_available(c10::DeviceType type);
int64_t device_count(c10::DeviceType type);
void set_device(c10::Device device);
c10::Device current_device(c10::DeviceType type);
void synchronize(c10::Device device);
void empty_cache(c10::DeviceType type);
std::tuple<int64_t, int64_t, int64_t, int64_t> memory_stats(c10::Device device);
int64_t memory_budget();
void set_memory_budget(int64_t bytes);
c10::Stream current_stream(c10::Device device);
c10::Device stream_device(const c10::Stream &self);

// generators.cpp
void manual_seed(int64_t seed);
at::Generator new_generator(int64_t seed, Optional<c10::Device> device);
int64_t generator_seed(const at::Generator &self);
void generator_set_seed(at::Generator self, int64_t seed);
Tensor generator_state(at::Generator self);
void generator_set_state(at::Generator self, const Tensor &state);

// script_objects.cpp
std::string script_object_type_name(const ScriptObject &self);
Strings script_object_attribute_names(const ScriptObject &self);
c10::IValue script_object_attribute(const ScriptObject &self, const std::string &name);
c10::IValue script_object_run(const ScriptObject &self, const std::string &method, List inputs);

// by_name.cpp
void load_library(const std::string &path);
std::vector<c10::IValue> call_operator(const std::string &name, List arguments,
                                       StringList keywords);

} // namespace runtime
} // namespace atb
